// Package selftest runs the shipped scripts and shortcuts on the Mac at hand, to find out
// where it differs from the simulated one.
package selftest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/shared/api/front"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

const (
	connection = access.TestConnection
	testName   = access.TestName
)

// test is one run. Its checks go on after a failure, each from a clean state.
type test struct {
	ctx    context.Context
	client *client.Client
	report *Report
	app    string
	// files is the connection's attachment folder.
	files string
	// reported holds the timings of the app's scripts when their errors were last put into a finding.
	reported []osa.Timing
	// made holds the changes that stand, oldest first.
	made []made
}

// made is a change; note is the id of the note that it changed, if any.
type made struct{ id, tool, note string }

// Run tests the enabled apps, calling progress with each finding. Ending ctx stops it early; it still cleans up.
func Run(ctx context.Context, home paths.Home, progress func(Finding)) (report *Report, err error) {
	settings, err := config.Load(home)
	if err != nil {
		return nil, err
	}
	err = connections.Update(home, func(file *connections.File) error {
		if earlier, absent := file.Named(connection); absent == nil && earlier.SelfTest {
			if err := file.Remove(home, connection); err != nil {
				return err
			}
		}
		added, err := file.Add(home, connection)
		if err == nil {
			added.SelfTest = true
			added.GrantEverything()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	defer func() {
		err = errors.Join(err, connections.Update(home, func(file *connections.File) error { return file.Remove(home, connection) }))
	}()
	t := &test{ctx: ctx, client: client.New(home, connection), report: newReport(ctx, progress), files: settings.FilesOf(home, connection)}
	defer t.client.Close()
	t.app = tool.Own
	t.check("a dialog can be shown", t.dialog)
	for _, app := range []struct {
		name string
		run  func()
	}{{"calendar", t.calendar}, {"reminders", t.reminders}, {"contacts", t.contacts}, {"notes", t.notes}, {"mail", t.mail}, {"music", t.music}} {
		t.app = app.name
		if !slices.Contains(settings.Apps, app.name) {
			t.skip("everything", "The app is switched off.")
			continue
		}
		before := t.timings()
		t.reported = before
		app.run()
		t.takeBack(0)
		t.report.addTimings(app.name, since(before, t.timings()))
	}
	if ctx.Err() != nil {
		t.report.add(Finding{App: tool.Own, Check: "the test runs to its end", Status: Failed, Detail: "It was interrupted."})
	}
	return t.report, nil
}

func command[In, Out any](t *test, op wire.Op[In, Out], in In) (out Out, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), front.CallTime)
	defer cancel()
	raw, err := client.Ask(ctx, t.client, front.Command, front.AgentCommand{Agent: t.app, Operation: string(op), Input: rawjson.Of(in)})
	if err == nil {
		err = json.Unmarshal(raw, &out)
	}
	return out, err
}

func (t *test) timings() []osa.Timing {
	timings, _ := command(t, worker.OpTimings, wire.Nothing{}) // an agent that is down fails its checks
	return timings
}

// newErrors gives the text of the scripts' errors since it was last called, which a fault's reason lacks.
func (t *test) newErrors() (text string) {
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

// stopFor keeps only an error's reason, which holds no content.
func stopFor(what string, err error) stop {
	cause := fault.From(err)
	status := Failed
	if cause.Code == fault.AppNotRunning || cause.Code == fault.LimitReached {
		status = Skipped
	}
	return stop{status, fmt.Sprintf("%s: %s: %s", what, cause.Code, cause.Reason)}
}

// setUp is a check whose changes stay until the app's last check.
func (t *test) setUp(name string, work func() string) (passed bool) {
	began := time.Now()
	finding := Finding{App: t.app, Check: name, Status: Passed}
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
			finding.Detail += t.newErrors()
		}
		finding.Milliseconds = time.Since(began).Milliseconds()
		t.report.add(finding)
		passed = finding.Status == Passed
	}()
	if t.ctx.Err() != nil {
		panic(stop{Skipped, "The test was interrupted."})
	}
	finding.Detail = work()
	return true
}

// check runs work, which returns what it observed, and then undoes its changes.
func (t *test) check(name string, work func() string) bool {
	defer t.takeBack(len(t.made))
	return t.setUp(name, work)
}

func (t *test) skip(name, why string) {
	t.report.add(Finding{App: t.app, Check: name, Status: Skipped, Detail: why})
}

// takeBack undoes the changes after the first keep, newest first. That tests undo too.
func (t *test) takeBack(keep int) {
	trashed := ""
	for _, change := range slices.Backward(t.made[keep:]) {
		if change.note != "" && change.note == trashed {
			continue
		}
		_, err := t.try("kairos_undo", `{"id":%q}`, change.id)
		// A change without an undo blocks the undo of the note's earlier ones, so the note is trashed instead.
		if change.note != "" && fault.Is(err, fault.Unsupported) {
			_, err = t.try("notes_trash", `{"id":%q}`, change.note)
			trashed = change.note
		}
		if err != nil {
			stopped := stopFor("kairos_undo", err)
			t.report.add(Finding{App: t.app, Check: "undo of " + change.tool, Status: stopped.status, Detail: stopped.why + t.newErrors()})
			t.report.leave(fmt.Sprintf("%s: what %s made in “%s”", access.Title(t.app), change.tool, testName))
		}
	}
	t.made = t.made[:keep]
}

// try calls a tool, agreeing to its preview. The arguments are a format, whose %q are plain text.
func (t *test) try(tool, format string, values ...any) (json.RawMessage, error) {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = jsonText(text)
		}
	}
	arguments := json.RawMessage(fmt.Sprintf(format, values...))
	for {
		raw, err := t.client.Call(context.WithoutCancel(t.ctx), tool, arguments)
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

// call is try for a call that must succeed. A change is noted, to be taken back.
func (t *test) call(tool, format string, values ...any) json.RawMessage {
	raw, err := t.try(tool, format, values...)
	return t.record(tool, raw, err)
}

// record ends the check after an error, and otherwise notes the change that the tool made, if any.
func (t *test) record(tool string, raw json.RawMessage, err error) json.RawMessage {
	if err != nil {
		if fault.Is(err, fault.OutcomeUnknown) {
			t.report.leave(fmt.Sprintf("%s: perhaps what %s made in “%s”", access.Title(t.app), tool, testName))
		}
		panic(stopFor(tool, err))
	}
	change := made{id: as[result.Receipt](raw).ActivityID, tool: tool}
	if change.id == "" {
		return raw
	}
	if tool == "notes_add_attachment" {
		change.note = as[result.AttachmentAdded](raw).NoteID
	} else if t.app == "notes" && tool != "notes_manage" {
		change.note = as[result.Note](raw).ID
	}
	t.made = append(t.made, change)
	return raw
}

// as decodes a tool's result into its declared type, or ends the check.
func as[R any](raw json.RawMessage) R {
	var decoded R
	if err := json.Unmarshal(raw, &decoded); err != nil {
		panic(stop{Failed, fmt.Sprintf("a result is no %T", decoded)})
	}
	return decoded
}

// want compares values of the test's own items only.
func want[T comparable](what string, got, wanted T) {
	if got != wanted {
		panic(stop{Failed, fmt.Sprintf("%s is %v, not %v", what, got, wanted)})
	}
}
