package e2e

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/shared/api/front"
	"kairos/shared/simtest"
	"kairos/shared/text/rawjson"
)

var realTime = flag.Bool("real-time", false, "run long plans in the large world with the simulator's sleep switch on, for some minutes")

// followPlan follows a plan from its preview to its end, with one yes, and logs what a person waits for.
func followPlan(t *testing.T, claude *simtest.Client, tool string, arguments args) (result simtest.JSON) {
	t.Helper()
	var calls []time.Duration
	yeses := 0
	for arguments != nil {
		began := time.Now()
		result = claude.For(t).Call(tool, arguments)
		calls = append(calls, time.Since(began).Round(time.Second))
		switch {
		case result.Has("confirmation"):
			t.Logf("%s: the preview after %d calls; estimated_seconds: %s", tool, len(calls), result.Text("estimated_seconds"))
			yeses++
			arguments = args{"confirmation": result.Text("confirmation")}
		case result.Has("continue"):
			arguments = args{"continue": result.Text("continue")}
		default:
			arguments = nil
		}
	}
	t.Logf("%s: calls of %v", tool, calls)
	if yeses != 1 || slices.Max(calls) > front.CallTime {
		t.Errorf("%s took %d yeses", tool, yeses)
	}
	return result
}

func TestLongPlansInRealTime(t *testing.T) {
	if !*realTime {
		t.Skip("needs -real-time")
	}
	step := func(tool string, arguments args) args { return args{"tool": tool, "arguments": arguments} }
	newest := func(claude *simtest.Client, count int) (ids []string) {
		for len(ids) < count {
			found := claude.Call("mail_search", args{"mailbox": "iCloud/INBOX", "since": "2000-01-01", "offset": len(ids), "limit": min(50, count-len(ids))})
			ids = append(ids, strings.Split(found.Text("messages.*.id"), "|")...)
		}
		return ids
	}
	for name, row := range map[string]struct {
		app   string
		steps func(*simtest.Client) []args
		// stay counts the steps that cannot be undone.
		stay int
	}{
		"140 receipts": {"mail", func(claude *simtest.Client) []args {
			steps := []args{step("mail_manage", args{"action": "create_mailbox", "account": "iCloud", "name": "Tax receipts"})}
			for ids := range slices.Chunk(newest(claude, 140), 50) {
				steps = append(steps, step("mail_move", args{"ids": ids, "mailbox": "Tax receipts"}))
			}
			return steps
		}, 1},
		"a triage of 60": {"mail", func(claude *simtest.Client) []args {
			ids := newest(claude, 60)
			steps := []args{step("mail_archive", args{"ids": ids[:30], "read": true}), step("mail_trash", args{"ids": ids[30:45]})}
			for _, id := range ids[45:] {
				steps = append(steps, step("mail_mark", args{"ids": id, "color": "purple"}))
			}
			return steps
		}, 0},
		"50 new notes": {"notes", func(*simtest.Client) (steps []args) {
			for i := range 50 {
				steps = append(steps, step("notes_create", args{"title": fmt.Sprint("Recipe ", i), "markdown": "## Needs\n- [ ] Flour"}))
			}
			return steps
		}, 0},
		"12 note edits": {"notes", func(claude *simtest.Client) (steps []args) {
			for i := range 12 {
				made := claude.Call("notes_create", args{"title": fmt.Sprintf("Kit q%dq", i), "markdown": "- [ ] Tent"})
				steps = append(steps, step("notes_edit", args{"id": made.Text("id"), "old": "[ ] Tent", "new": "[x] Tent"}))
			}
			return steps
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mac := simtest.Start(t, simtest.Setup{NoBackground: true, Generate: "large", Apps: row.app})
			claude := mac.Client("KAIROS_MAX_RESULT_CHARS=100000")
			steps := row.steps(claude)
			mac.Set("sleep", "true")
			claude = mac.Client()
			done := followPlan(t, claude, "kairos_apply", args{"steps": steps}).Want("failures", "", "steps.*.status", strings.Repeat("|done", len(steps))[1:])
			undone := followPlan(t, claude, "kairos_undo", args{"id": done.Text("activity_id")})
			undone.Want("result.steps.*.status", strings.Repeat("|done", len(undone.Items("result.steps")))[1:])
			if left := undone.Int("failures"); left != row.stay {
				t.Errorf("left: %s", undone.Text("left"))
			}
		})
	}
}

func TestLongPlansTakeUpAStepThatOutlastsItsCall(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "notes", Flags: []string{"--write", "all", "--confirm", "off"}, Files: simtest.Files{"notes/iCloud/Trips/a.md": "Tent"}})
	mac.Set("sleep", "true")
	create := func(title string) args {
		return args{"tool": "notes_create", "arguments": args{"title": title, "markdown": "- [ ] Pegs", "folder": "Trips"}}
	}
	hasty := client.New(mac.Home, "claude")
	defer hasty.Close()
	within := func(limit time.Duration, arguments args) simtest.JSON {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		answer, err := hasty.Call(ctx, "kairos_apply", rawjson.Of(arguments))
		if err != nil {
			t.Fatal(err)
		}
		return simtest.ParseResult(t, "kairos_apply", string(answer))
	}
	// The first call has time for the checks alone. The second starts a step, whose wait before the move outlasts it.
	checked := within(9*time.Second, args{"steps": []args{create("First"), create("Second")}}).Want("steps.*.status", "not_started|not_started")
	started := within(2400*time.Millisecond, args{"continue": checked.Text("continue")}).Want("steps.*.status", "in_progress|not_started", "failures", "")
	mac.Kairos("restart", "front")
	mac.Client().Finish("kairos_apply", started).Want("steps.*.status", "done|done", "steps.*.result.title", "First|Second")
	mac.Dump().Want("notes.notes.#", 3)
}
