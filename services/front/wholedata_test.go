package front_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

// What is matched and ranked must not depend on the page, or on how an app's own tools shorten an item.
func TestCrossAppToolsDecideOnWholeData(t *testing.T) {
	t.Parallel()
	var others strings.Builder
	for i := range 12 {
		fmt.Fprintf(&others, "|ATTENDEE;CN=Guest %d:mailto:guest%d@example.org", i, i)
	}
	const ines = "|ATTENDEE;CN=Ines Berg:mailto:ines@example.org"
	const byKim = "|ORGANIZER;CN=Kim Lindberg:mailto:kim@example.org"
	filler := strings.Repeat("Bring the forms. ", 20)
	files := simtest.Files{
		"calendars/iCloud/Work.ics": simtest.Events(
			"all|All hands|20270302T100000"+byKim+others.String()+ines,
			"review|Business review|20270310T100000"+byKim+others.String(),
			"lunch|Lunch|20270311T120000"+byKim+ines),
		"reminders/iCloud/Tasks.ics": simtest.Reminders(
			"forms|Hand in|20270312T090000|DESCRIPTION:"+filler+"Ask Ines Berg.",
			"plan|Business plan for Lindberg|20270312T090000"),
		"contacts/ines.vcf":        simtest.Card("Ines", "Berg", "EMAIL:ines@example.org"),
		"notes/iCloud/Notes/a.md":  "Trip\nBusiness class to Lindberg. " + filler + "Ines Berg drives.",
		"notes/iCloud/Notes/b.md":  "Figures\nBusiness in Lindberg",
		"mail/Home/INBOX/old.eml":  simtest.Message("old", "bo@example.net", "Lease", "1 Feb 2027 10:00 +0100", "Hello"),
		"mail/Home/INBOX/from.eml": simtest.Message("from", "ines@example.org", "Hers", "2 Feb 2027 10:00 +0100", "Hello"),
	}
	for i := range 30 {
		id := fmt.Sprint("r", i)
		files["mail/Home/INBOX/"+id+".eml"] = simtest.Message(id, "martines@example.org", fmt.Sprint("Release notes ", i), fmt.Sprintf("8 Mar 2027 10:%02d +0100", i), "Hello")
	}
	claude := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders,contacts,notes,mail", Now: "2027-03-09T07:00:00+01:00", Files: files}).Client()

	t.Run("pages hold each match once, the best first", func(t *testing.T) {
		first := claude.For(t).Call("kairos_search", args{"query": "lease"}).Want("total", 31, "has_more", true, "results.0.title", "Lease")
		second := claude.For(t).Call("kairos_search", args{"query": "lease", "offset": 25}).Want("total", 31, "has_more", "", "results.#", 6)
		titles := strings.Split(first.Text("results.*.title")+"|"+second.Text("results.*.title"), "|")
		slices.Sort(titles)
		if distinct := len(slices.Compact(titles)); distinct != 31 {
			t.Errorf("the pages hold %d different messages", distinct)
		}
	})

	for name, c := range map[string]struct{ path, want string }{
		"a large meeting without her is not hers":   {"next_meeting.title", "Lunch"},
		"a large meeting that lists her last is":    {"last_meeting.title", "All hands"},
		"a reminder that names her late is listed":  {"reminders.*.title", "Hand in"},
		"a note that names her late is listed":      {"notes.*.title", "Trip"},
		"her mail is found behind a longer address": {"mail.*.subject", "Hers"},
	} {
		t.Run(name, func(t *testing.T) {
			claude.For(t).Call("kairos_context", args{"person": "Ines Berg"}).Want("people.0."+c.path, c.want)
		})
	}
}
