package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"kairos/services/bus/bustest"
	"kairos/services/front/caller"
	"kairos/services/front/dialog"
	"kairos/services/journal"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// fixture is a planner with the real bus and journal, a clock that the test moves, and an app
// whose only tool gives items titles.
type fixture struct {
	*testing.T
	bus     *bustest.Bus
	planner *Planner

	mu     sync.Mutex
	ahead  time.Duration
	titles map[string]string
	// written lists the titles in the order of their writes.
	written []string
}

type retitling struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

func run(t *testing.T, name string, test func(*fixture)) {
	t.Run(name, func(t *testing.T) {
		f := &fixture{T: t, bus: bustest.Start(t), titles: map[string]string{}}
		home := f.bus.Home
		t.Setenv("HOME", string(home))
		f.must(os.WriteFile(home.Settings(), []byte("version = 2\napps = [\"reminders\"]\nwrite = [\"reminders\"]\n"), 0o600))
		f.must(connections.Update(home, func(file *connections.File) error {
			for _, name := range []string{"claude", "other"} {
				added, err := file.Add(home, name)
				f.must(err)
				added.GrantEverything()
			}
			return nil
		}))
		f.bus.Run(wire.Journal, journal.Serve)
		f.bus.Run("reminders", f.app().Serve)
		f.restart()
		test(f)
	})
}

// app refuses the title "refused", and takes a minute for one that starts with "slow".
func (f *fixture) app() worker.Service {
	operation := worker.Operation[retitling, string]{Name: "retitle", Apply: func(_ context.Context, run worker.Run[retitling]) (none worker.Outcome[string], _ error) {
		if run.Data.Title == "refused" {
			return none, fault.New(fault.Conflict, "It changed.")
		}
		if strings.HasPrefix(run.Data.Title, "slow") {
			f.pass(time.Minute)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.titles[run.Data.ID] = run.Data.Title
		f.written = append(f.written, run.Data.Title)
		return worker.Outcome[string]{Result: run.Data}, nil
	}}
	update := worker.Write[retitling](tool.Def{Name: "reminders_update"}, func(_ context.Context, _ worker.Call, args retitling) (change.Intent, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		return operation.Plan(change.Intent{
			Outline: change.Outline{Summary: "Change " + args.ID, Needs: []access.Need{{Action: access.Edit}}},
			Items:   []string{args.ID}, Changes: []change.Field{{Field: "title", From: f.titles[args.ID], To: args.Title}},
		}, args), nil
	})
	return worker.Service{Name: "reminders", App: "reminders", Tools: []worker.Tool{update}, Operations: []worker.AnyOperation{operation}}
}

func (f *fixture) restart() { f.planner = NewPlanner(f.bus.Home, dialog.New(f.bus.Home)) }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) pass(span time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ahead += span
	path := f.bus.Home.Join("..", "mac-clock.json")
	if os.WriteFile(path+".new", fmt.Appendf(nil, `{"offset_ns":%d,"zone":"UTC"}`, f.ahead), 0o600) != nil || os.Rename(path+".new", path) != nil {
		f.Error("the clock cannot be set")
	}
}

// answer has the fields of previews and results that the tests look at.
type answer struct {
	Confirmation, Continue string
	Steps                  []struct{ Status, Preview string }
	result.Receipt
}

func (f *fixture) tryAs(connection, name, arguments string) (got answer, err error) {
	policy, err := connections.PolicyNamed(f.bus.Home, connection, connections.Environment{})
	f.must(err)
	who := &caller.Caller{Policy: policy, Home: f.bus.Home, Conn: f.bus.Front}
	def, args, err := who.Prepare(name, json.RawMessage(arguments))
	f.must(err)
	ctx, cancel := context.WithTimeout(f.Context(), 48*time.Second)
	defer cancel()
	raw, err := f.planner.Write(ctx, who, def, args)
	if err == nil {
		f.must(json.Unmarshal(raw, &got))
	}
	return got, err
}

func (f *fixture) apply(format string, values ...any) answer {
	f.Helper()
	got, err := f.tryAs("claude", "kairos_apply", fmt.Sprintf(format, values...))
	f.must(err)
	return got
}

func (f *fixture) preview(titles ...string) answer {
	var steps []string
	for i, title := range titles {
		steps = append(steps, fmt.Sprintf(`{"tool":"reminders_update","arguments":{"id":"item%d","title":%q}}`, i, title))
	}
	return f.apply(`{"steps":[%s]}`, strings.Join(steps, ","))
}

func (f *fixture) confirm(preview answer) answer {
	return f.apply(`{"confirmation":%q}`, preview.Confirmation)
}

func (f *fixture) want(preview answer, state State, written string) {
	f.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	id, _, _ := strings.Cut(preview.Confirmation, ".")
	if got := f.planner.shelf.get(id).State; got != state || strings.Join(f.written, " ") != written {
		f.Errorf("the plan is %s and wrote %q, want %s and %q", got, f.written, state, written)
	}
}

func (a answer) statuses() (all string) {
	for _, s := range a.Steps {
		all += " " + s.Status
	}
	return strings.TrimSpace(all)
}

func TestTheStatesOfAPlan(t *testing.T) {
	run(t, "it is previewed, made once, and told again after a restart", func(f *fixture) {
		preview := f.preview("a", "b")
		f.want(preview, previewed, "")
		f.pass(change.ConfirmationLife - time.Minute)
		first := f.confirm(preview)
		f.restart()
		second := f.confirm(preview)
		f.want(preview, ended, "a b")
		if first.Repeated || !second.Repeated || second.ActivityID != first.ActivityID || second.statuses() != "done done" {
			f.Errorf("got %+v and %+v", first, second)
		}
	})
	run(t, "it stops at the first failure, and stays stopped", func(f *fixture) {
		preview := f.preview("a", "refused", "c")
		for range 2 {
			if got := f.confirm(preview); got.statuses() != "done failed not_started" || got.Continue != "" {
				f.Errorf("got %+v", got)
			}
		}
		f.want(preview, ended, "a")
	})
	run(t, "it goes on where time ran out", func(f *fixture) {
		preview := f.preview("slow", "b")
		first := f.confirm(preview)
		f.confirm(preview)
		f.want(preview, running, "slow")
		f.restart()
		for range 2 {
			f.apply(`{"continue":%q}`, first.Continue)
		}
		f.want(preview, ended, "slow b")
	})
	run(t, "the rest of one that has expired needs a new yes", func(f *fixture) {
		first := f.confirm(f.preview("slow", "b"))
		f.pass(time.Hour)
		rest := f.apply(`{"continue":%q}`, first.Continue)
		f.want(rest, previewed, "slow")
		if len(rest.Steps) != 1 || rest.Steps[0].Preview != "Change item1" {
			f.Errorf("the rest is %+v", rest)
		}
		// The write before took a minute, so this one is not started after the checks.
		f.apply(`{"continue":%q}`, f.confirm(rest).Continue)
		f.want(rest, ended, "slow b")
	})
	for name, span := range map[string]time.Duration{"after 10 minutes": change.ConfirmationLife + time.Second, "when the clock is set back": -time.Hour} {
		run(t, "a confirmation expires "+name+", and stays so", func(f *fixture) {
			preview := f.preview("a")
			f.pass(span)
			f.confirm(preview)
			renewed := f.confirm(preview)
			f.want(preview, previewed, "")
			f.confirm(renewed)
			f.want(preview, ended, "a")
		})
	}
}

func TestWhatAConfirmationIsGoodFor(t *testing.T) {
	const call = `{"id":"item0","title":%q,"confirmation":%q}`
	for _, c := range []struct {
		name, connection, title string
		spoil                   func(*fixture, *answer)
		code                    fault.Code
	}{
		{"one call", "claude", "other", func(*fixture, *answer) {}, fault.InvalidInput},
		{"one connection", "other", "a", func(*fixture, *answer) {}, fault.InvalidInput},
		{"itself, not the plan's id", "claude", "a", func(_ *fixture, a *answer) { a.Confirmation, _, _ = strings.Cut(a.Confirmation, ".") }, fault.InvalidInput},
		{"a day", "claude", "a", func(f *fixture, _ *answer) { f.pass(shelfLife + time.Second) }, fault.InvalidInput},
		{"one state", "claude", "a", func(f *fixture, _ *answer) { f.confirm(f.preview("meanwhile")) }, fault.Conflict},
	} {
		run(t, c.name, func(f *fixture) {
			preview, err := f.tryAs("claude", "reminders_update", fmt.Sprintf(call, "a", ""))
			f.must(err)
			c.spoil(f, &preview)
			if _, err := f.tryAs(c.connection, "reminders_update", fmt.Sprintf(call, c.title, preview.Confirmation)); !fault.Is(err, c.code) {
				f.Errorf("got %v, want %s", err, c.code)
			}
		})
	}
	run(t, "one write, even if the shelf never learnt of it", func(f *fixture) {
		preview, err := f.tryAs("claude", "reminders_update", fmt.Sprintf(call, "a", ""))
		f.must(err)
		id, _, _ := strings.Cut(preview.Confirmation, ".")
		beforeCrash := f.planner.shelf.get(id)
		for i := range 2 {
			got, err := f.tryAs("claude", "reminders_update", fmt.Sprintf(call, "a", preview.Confirmation))
			if err != nil || got.ActivityID != id || got.Repeated != (i == 1) {
				f.Errorf("got %+v, %v", got, err)
			}
			f.must(f.planner.shelf.put(beforeCrash))
		}
		f.want(preview, previewed, "a")
	})
}
