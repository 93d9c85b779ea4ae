package front_test

import (
	"os"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestPromisesOnABadDay(t *testing.T) {
	t.Parallel()
	files := inbox(20)
	files["reminders/iCloud/Tasks.ics"] = simtest.Reminders("a|Ash|20270309T090000", "b|Birch|20270310T090000")
	mac := simtest.Start(t, simtest.Setup{Apps: "mail,reminders", Files: files, Now: march})
	client := mac.Client()
	deleteFirst := func(claude *simtest.Client) simtest.JSON {
		return claude.TryDo("reminders_delete", args{"id": claude.Call("reminders_read", nil).Text("reminders.0.id")})
	}
	t.Run("a call with the clock 100 days ahead loses nothing", func(t *testing.T) {
		claude := client.For(t)
		create := args{"title": "Cedar", "key": "tree"}
		claude.Call("reminders_create", create)
		deleted := deleteFirst(claude)
		mac.Set("clock", "+100d")
		claude.Call("kairos_activity", nil)
		mac.Set("clock", "-100d")
		claude.Undo(deleted)
		claude.Undo(claude.Call("reminders_create", create).Want("repeated", true))
	})
	t.Run("the user's own undo works during a pause, and nothing else", func(t *testing.T) {
		made := client.For(t).Call("reminders_create", args{"title": "Oops"})
		mac.Kairos("pause")
		defer mac.Kairos("resume")
		mac.Connect("terminal").For(t).Fail(fault.NotAllowed, "kairos_undo", args{"id": made.Text("activity_id")})
		mac.Kairos("undo", "--yes")
		mac.Dump().Want("reminders.reminders.#", 2)
	})
	t.Run("a trashing interrupted three days ago blocks no removal", func(t *testing.T) {
		claude := client.For(t)
		mac.Set("clock", "+2h")
		trash := args{"ids": receiptIDs(mac, 20)}
		preview := claude.Call("mail_trash", trash)
		mac.Set("fault.mail", "quit")
		id := claude.Fail(fault.OutcomeUnknown, "mail_trash", simtest.Confirmed(trash, preview)).Text("activity_id")
		deleteFirst(claude).Want("error.code", fault.LimitReached).Mentions("error.message", "0 left")
		mac.Set("clock", "+3d")
		deleteFirst(claude).Want("changed", true)
		claude.Call("kairos_health", nil).Get("checks").Where("check", "unsettled").Mentions("detail", id, "Mail")
		if output, status := mac.Try("install", "--yes", "--apps", "reminders", "--write", "reminders"); status == 0 || !strings.Contains(output, id) {
			t.Errorf("switching Mail off gave %d: %s", status, output)
		}
	})
	t.Run("a journal that is deleted or replaced is noticed before the next write", func(t *testing.T) {
		claude := client.For(t)
		saved := mac.ReadFile(mac.Home.Journal())
		before := claude.Call("kairos_activity", nil).Int("total")
		wantAfterAWrite := func(total int) {
			claude.Call("reminders_create", args{"title": "Elm"})
			mac.Kairos("restart", "journal")
			claude.Call("kairos_activity", nil).Want("total", total)
		}
		if err := os.Remove(mac.Home.Journal()); err != nil {
			t.Fatal(err)
		}
		wantAfterAWrite(1)
		claude.Call("reminders_create", args{"title": "Fir"})
		mac.WriteFile(mac.Home.Journal(), saved)
		wantAfterAWrite(before + 1)
	})
}
