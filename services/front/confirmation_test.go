package front_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestAPreviewShowsEverything(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Now: march, Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("swim|Swim|20270303T070000|RRULE:FREQ=DAILY;COUNT=43"),
	}})
	claude := mac.Client()
	var steps []args
	var starts []string
	for _, event := range claude.Call("calendar_read", args{"since": "2027-03-01", "until": "2027-05-01", "limit": 100}).Items("events") {
		start := event.Text("start")[:len("Wed 2027-03-03")]
		starts = append(starts, start[4:])
		steps = append(steps, step("calendar_update", args{"id": event.Text("id"), "span": "this", "start": start + " 08:30", "location": "Lido"}))
	}
	wantEachStep := func(t *testing.T, previews []simtest.JSON) {
		t.Helper()
		if len(previews) != 43 {
			t.Fatalf("%d steps are shown", len(previews))
		}
		for i, shown := range previews {
			shown.Want("step", i+1).Get("changes").Where("field", "start").Mentions("to", starts[i], "08:30")
			shown.Get("changes").Where("field", "location").Want("to", "Lido")
		}
	}
	t.Run("a plan moves 43 occurrences and sets their place", func(t *testing.T) {
		preview := claude.For(t).Call("kairos_apply", args{"steps": steps})
		wantEachStep(t, preview.Want("parts", "").Items("steps"))
	})
	t.Run("in parts, of which only the last can be confirmed", func(t *testing.T) {
		small := mac.Client("KAIROS_MAX_RESULT_CHARS=5000").For(t)
		part := small.Call("kairos_apply", args{"steps": steps})
		shown := part.Mentions("warnings", "Steps 1–43: Undo restores").Items("steps")
		for part.Has("continue") {
			part = small.Call("kairos_apply", args{"continue": part.Want("confirmation", "", "shortened", "").Text("continue")})
			shown = append(shown, part.Items("steps")...)
		}
		wantEachStep(t, shown)
		small.Call("kairos_apply", args{"continue": part.Text("first_part")}).Want("part", 1, "parts", part.Text("part"))
		mac.Connect("terminal").For(t).Fail(fault.InvalidInput, "kairos_apply", args{"continue": part.Text("first_part")})
		if !part.Has("confirmation") {
			t.Errorf("the last part is %s", part)
		}
	})

	var notes strings.Builder
	for i := range 500 {
		fmt.Fprintf(&notes, "Line number %d.\n", i)
	}
	id := claude.Call("calendar_create", args{"title": "Long", "start": "2027-06-01", "notes": notes.String() + "Code 4711"}).Text("created.id")
	cut := args{"id": id, "notes": strings.Replace(notes.String(), "Line number 400.\n", "", 1) + "Code"}
	t.Run("an edit drops text after character 4,000", func(t *testing.T) {
		preview := claude.For(t).Call("calendar_update", cut).Want("changes.*.field", "notes|notes")
		preview.Mentions("changes.0.from", "400").Mentions("changes.1.from", "Code 4711")
		if to := preview.Text("changes.*.to"); strings.Contains(to, "400") || strings.Contains(to, "4711") || preview.Int("changes.0.at") < 4000 {
			t.Errorf("the preview is %s", preview)
		}
	})
	t.Run("an undo that must wait for another shows its values", func(t *testing.T) {
		claude := claude.For(t)
		var ids []string
		for _, place := range []string{"Hall", "Yard"} {
			ids = append(ids, claude.Do("calendar_update", args{"id": id, "location": place}).Text("activity_id"))
		}
		claude.Call("kairos_undo", args{"ids": ids}).Want("steps.*.changes.0.from", "Yard|Hall", "steps.*.changes.0.to", "Hall|")
	})
	t.Run("the dialog shows the same, on as many pages as it takes", func(t *testing.T) {
		claude := claude.For(t)
		edit(mac, mac.Home.Settings(), "confirm = 'on'", "confirm = 'dialog'")
		mac.Set("dialog", "deny")
		claude.Fail(fault.NotAllowed, "kairos_apply", args{"steps": steps})
		mac.Dump().Want("dialogs.#", 1).Mentions("dialogs.0", "page 1 of", "[Deny] [Allow So Far] default")
		mac.Set("dialog", "allow")
		claude.Call("calendar_update", cut)
		claude.Finish("kairos_apply", claude.Call("kairos_apply", args{"steps": steps})).Want("steps.*.status", allDone(43))
		dialogs := mac.Dump().Mentions("dialogs.1", "Code 4711", "number 400.", "from character").Text("dialogs")
		for _, day := range starts {
			if !strings.Contains(dialogs, day+" 08:30") {
				t.Errorf("no page has the new start on %s", day)
			}
		}
	})
}

func TestWhatIsConfirmedIsWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "reminders", Now: march, Files: simtest.Files{
		"reminders/iCloud/Tasks.ics": simtest.Reminders("milk|Milk|20270309T170000"),
	}})
	claude := mac.Client()
	milk := claude.Call("reminders_read", nil).Text("reminders.0.id")
	soon := args{"id": milk, "due": "in 2 hours"}
	t.Run("in 2 hours, confirmed a minute later", func(t *testing.T) {
		preview := claude.For(t).Call("reminders_update", soon)
		mac.Set("clock", "+1m")
		claude.For(t).Call("reminders_update", simtest.Confirmed(soon, preview)).Want("updated.due", preview.Get("changes").Where("field", "due").Text("to"))
	})
	t.Run("and in a plan, also in a list that it creates", func(t *testing.T) {
		preview := claude.For(t).Call("kairos_apply", args{"steps": []args{
			step("reminders_update", soon), step("reminders_manage", args{"action": "create", "name": "Shop"}),
			step("reminders_create", args{"title": "Eggs", "list": "Shop", "due": "in 2 hours"}),
		}})
		mac.Set("clock", "+5m")
		due := preview.Get("steps.0.changes").Where("field", "due").Text("to")
		claude.For(t).Call("kairos_apply", args{"confirmation": preview.Text("confirmation")}).Want("steps.0.result.updated.due", due, "steps.2.result.created.due", due)
	})
	creating := func(title string) args {
		return args{"steps": []args{step("reminders_create", args{"title": title, "due": "in 2 hours"})}}
	}
	wantOne := func(t *testing.T, title string) {
		t.Helper()
		if count := strings.Count(mac.Dump().Text("reminders.reminders.*.title"), title); count != 1 {
			t.Errorf("%s is there %d times", title, count)
		}
	}
	t.Run("a plan is approved in the view, and the model confirms too", func(t *testing.T) {
		claude := claude.For(t)
		preview := claude.Call("kairos_apply", creating("Tent"))
		yes := args{"confirmation": preview.Text("confirmation")}
		answers := make(chan simtest.JSON)
		for range 2 {
			go func() { answers <- claude.Try("kairos_apply", yes) }()
		}
		one, other := <-answers, <-answers
		if one.Has("repeated") == other.Has("repeated") {
			t.Errorf("the answers are %s and %s", one, other)
		}
		id := one.Want("steps.0.status", "done").Text("activity_id")
		other.Want("activity_id", id, "steps.0.result.created.title", "Tent")

		mac.Kairos("restart")
		mac.Set("clock", "+23h")
		claude.Call("kairos_apply", simtest.Confirmed(creating("Tent"), preview)).Want("repeated", true, "activity_id", id)
		claude.Fail(fault.InvalidInput, "kairos_apply", simtest.Confirmed(creating("Other"), preview))
		wantOne(t, "Tent")

		undo := args{"confirmation": claude.Call("kairos_undo", args{"id": id}).Text("confirmation")}
		undone := claude.Call("kairos_undo", undo)
		claude.Call("kairos_undo", undo).Want("repeated", true, "activity_id", undone.Text("activity_id"))
		claude.Call("kairos_apply", yes).Want("repeated", true, "activity_id", id).Mentions("note", "undone since")
	})
	t.Run("an expired confirmation gives a new preview, and the two write once", func(t *testing.T) {
		claude := claude.For(t)
		first := claude.Call("kairos_apply", creating("Stove"))
		late := args{"confirmation": first.Text("confirmation")}
		mac.Set("clock", "+23h")
		// Not even with previews switched off meanwhile does it write.
		edit(mac, mac.Home.Settings(), "confirm = 'on'", "confirm = 'off'")
		second := claude.Call("kairos_apply", late).Want("changed", false).Mentions("note", "expired").Mentions("steps.0.preview", "Stove")
		if second.Text("steps.0.preview") == first.Text("steps.0.preview") {
			t.Errorf("the new preview has the old time: %s", second)
		}
		done := claude.Call("kairos_apply", args{"confirmation": second.Text("confirmation")})
		claude.Call("kairos_apply", late).Want("repeated", true, "activity_id", done.Text("activity_id"))
		wantOne(t, "Stove")
	})
}
