package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/worker"
)

// Suite is what the self-test tries in one app.
type Suite struct {
	Run func(*Test)
	// Doubts holds each switch of the simulator on which reports disagree, with the likely reason if it was not tried.
	Doubts map[string]string
	// Discard, if set, is the tool that removes an item whose changes cannot be undone.
	Discard string
}

// Unanswered is why a doubt is not settled that every Mac should settle.
const Unanswered = "Its app is off or closed, or its check gave no answer."

// Test is the run of one Suite. Its checks go on after a failure, each from a clean state.
type Test struct {
	Suite
	*Log
	// Ctx ends when the user interrupts the test, which then still cleans up.
	Ctx context.Context
	App string
	// Files is the connection's attachment folder.
	Files string
	// Tool calls a tool, and Command an operation of the app's worker.
	Tool, Command func(name string, input json.RawMessage) (json.RawMessage, error)

	// reported holds the timings of the app's scripts when their errors were last put into a finding.
	reported []osa.Timing
	// made holds the changes that stand, oldest first.
	made []made
}

// made is a change, with the id of the item that it left.
type made struct{ id, tool, item string }

// Finish runs the suite and takes back its changes. It gives the timings of the scripts that ran.
func (t *Test) Finish() []osa.Timing {
	before := t.timings()
	t.reported = before
	t.Run(t)
	t.TakeBack(0)
	return since(before, t.timings())
}

// Ask puts a question to the app's worker.
func Ask[In, Out any](t *Test, op wire.Op[In, Out], in In) (out Out, err error) {
	raw, err := t.Command(string(op), rawjson.Of(in))
	if err == nil {
		err = json.Unmarshal(raw, &out)
	}
	return out, err
}

func (t *Test) timings() []osa.Timing {
	timings, _ := Ask(t, worker.OpTimings, wire.Nothing{}) // an agent that is down fails its checks
	return timings
}

// NewErrors gives the text of the scripts' errors since it was last called, which a fault's reason lacks.
func (t *Test) NewErrors() (text string) {
	now := t.timings()
	for _, timing := range since(t.reported, now) {
		if timing.Errors > 0 {
			text += fmt.Sprintf(" [script %s: %s]", timing.Script, timing.LastError)
		}
	}
	t.reported = now
	return text
}

// stop is what a check panics with to end early. Its text must hold nothing of the user's items.
type stop struct {
	status Status
	why    string
}

// Stop ends a check.
func Stop(status Status, why string) { panic(stop{status, why}) }

// Must ends a check after an error.
func Must(what string, err error) {
	if err != nil {
		panic(stopFor(what, err))
	}
}

// stopFor keeps only an error's reason, which holds no content.
func stopFor(what string, err error) stop {
	cause := fault.From(err)
	status := Failed
	if cause.Code == fault.AppNotRunning || cause.Code == fault.LimitReached {
		status = Skipped
	}
	return stop{status, fmt.Sprintf("%s: %s: %s", what, cause.Code, cause.Reason)}
}

// SetUp is a check whose changes stay until the app's last check.
func (t *Test) SetUp(name string, work func() string) (passed bool) {
	began := time.Now()
	finding := Finding{App: t.App, Check: name, Status: Passed}
	defer func() {
		if cause := recover(); cause != nil {
			stopped, ok := cause.(stop)
			if !ok {
				stopped = stop{Failed, "a result lacks what was expected in it"}
			}
			finding.Status = stopped.status
			finding.Detail = stopped.why
		}
		if finding.Status == Failed {
			finding.Detail += t.NewErrors()
		}
		finding.Milliseconds = time.Since(began).Milliseconds()
		t.Add(finding)
		passed = finding.Status == Passed
	}()
	if t.Ctx.Err() != nil {
		Stop(Skipped, "The test was interrupted.")
	}
	finding.Detail = work()
	return true
}

// Check runs work, which returns what it observed, and then undoes its changes.
func (t *Test) Check(name string, work func() string) bool {
	defer t.TakeBack(len(t.made))
	return t.SetUp(name, work)
}

// Skip records a check that is not made.
func (t *Test) Skip(name, why string) {
	t.Add(Finding{App: t.App, Check: name, Status: Skipped, Detail: why})
}

// Made counts the changes that stand, for TakeBack.
func (t *Test) Made() int { return len(t.made) }

// Forget lets the changes so far stand.
func (t *Test) Forget() { t.made = nil }

// TakeBack undoes the changes after the first keep, newest first. That tests undo too.
func (t *Test) TakeBack(keep int) {
	discarded := ""
	for _, one := range slices.Backward(t.made[keep:]) {
		if one.item != "" && one.item == discarded {
			continue
		}
		_, err := t.Try("kairos_undo", `{"id":%q}`, one.id)
		// A change without an undo blocks the undo of the item's earlier ones, so the item is discarded instead.
		if t.Discard != "" && one.item != "" && fault.Is(err, fault.Unsupported) {
			_, err = t.Try(t.Discard, `{"id":%q}`, one.item)
			discarded = one.item
		}
		if err != nil {
			stopped := stopFor("kairos_undo", err)
			t.Add(Finding{App: t.App, Check: "undo of " + one.tool, Status: stopped.status, Detail: stopped.why + t.NewErrors()})
			t.Leave(fmt.Sprintf("%s: what %s made in “%s”", access.Title(t.App), one.tool, access.TestName))
		}
	}
	t.made = t.made[:keep]
}

// Try calls a tool, agreeing to its preview. The arguments are a format, whose %q are plain text.
func (t *Test) Try(tool, format string, values ...any) (json.RawMessage, error) {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = jsonText(text)
		}
	}
	arguments := json.RawMessage(fmt.Sprintf(format, values...))
	for {
		raw, err := t.Tool(tool, arguments)
		if err != nil {
			return nil, err
		}
		var preview result.Preview
		_ = json.Unmarshal(raw, &preview) // a finished result need not fit, and has no confirmation
		if preview.Confirmation == "" {
			return raw, nil
		}
		arguments = rawjson.Merge(arguments, struct {
			Confirmation string `json:"confirmation"`
		}{preview.Confirmation})
	}
}

type jsonText string

func (j jsonText) Format(out fmt.State, _ rune) { _, _ = out.Write(rawjson.Of(string(j))) }

// Call is Try for a call that must succeed. A change is noted, to be taken back.
func (t *Test) Call(tool, format string, values ...any) json.RawMessage {
	raw, err := t.Try(tool, format, values...)
	return t.Record(tool, raw, err)
}

// Record ends the check after an error, and otherwise notes the change that the tool made, if any.
func (t *Test) Record(tool string, raw json.RawMessage, err error) json.RawMessage {
	if fault.Is(err, fault.OutcomeUnknown) {
		t.Leave(fmt.Sprintf("%s: perhaps what %s made in “%s”", access.Title(t.App), tool, access.TestName))
	}
	Must(tool, err)
	if id := As[result.Receipt](raw).ActivityID; id != "" {
		t.made = append(t.made, made{id, tool, change.Outcome{Result: raw}.Item()})
	}
	return raw
}

// As decodes a tool's result into its declared type, or ends the check.
func As[R any](raw json.RawMessage) R {
	var decoded R
	if err := json.Unmarshal(raw, &decoded); err != nil {
		Stop(Failed, fmt.Sprintf("a result is no %T", decoded))
	}
	return decoded
}

// Want compares values of the test's own items only.
func Want[T comparable](what string, got, wanted T) {
	if got != wanted {
		Stop(Failed, fmt.Sprintf("%s is %v, not %v", what, got, wanted))
	}
}

// since gives the scripts that ran between two readings, with only that time's runs and errors.
func since(before, after []osa.Timing) (ran []osa.Timing) {
	for _, timing := range after {
		if at := slices.IndexFunc(before, func(b osa.Timing) bool { return b.Script == timing.Script }); at >= 0 && before[at].Runs <= timing.Runs {
			timing.Runs = timing.Runs - before[at].Runs
			timing.TotalMS = timing.TotalMS - before[at].TotalMS
			timing.Errors -= before[at].Errors
		}
		if timing.Errors <= 0 {
			timing.Errors = 0
			timing.LastError = ""
		}
		if timing.Runs > 0 {
			ran = append(ran, timing)
		}
	}
	return ran
}
