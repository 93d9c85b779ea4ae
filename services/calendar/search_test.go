package calendar_test

import (
	"testing"

	"kairos/shared/simtest"
)

func TestASearchOfALargeCalendarSaysHowFarItLooked(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Now: "2027-03-01T09:00:00Z", Files: simtest.Files{"calendars/iCloud/Home.ics": ics(
		"UID:a\nSUMMARY:Walk\nDTSTART:20260401T070000Z\nDURATION:PT1H\nRRULE:FREQ=DAILY;COUNT=600",
		"UID:b\nSUMMARY:Lunch\nDTSTART:20260401T120000Z\nDURATION:PT1H\nRRULE:FREQ=DAILY;COUNT=600",
		"UID:c\nSUMMARY:Wedding of Ada\nDTSTART:20220611T120000Z\nDURATION:PT5H",
	)}})
	claude := mac.Client()
	claude.Call("kairos_changes", args{"since": "today"}) // from now on the calendar is known to be large
	t.Run("another form of the words is found years back", func(t *testing.T) {
		claude.For(t).Call("calendar_read", args{"search": "Ada weddings"}).Want("total", 0, "near.*.title", "Wedding of Ada")
	})
	t.Run("what lacks a word is named, and found as it says", func(t *testing.T) {
		claude.For(t).Call("calendar_read", args{"search": "wedding party"}).Want("near", "").Mentions("not_searched", "some near matches", "two years")
		claude.For(t).Call("calendar_read", args{"search": "wedding party", "since": "2020", "until": "2026"}).Mentions("not_searched", "some near matches")
		claude.For(t).Call("calendar_read", args{"search": "wedding party", "since": "2021", "until": "2022"}).Want("near.*.title", "Wedding of Ada", "not_searched", "")
	})
	t.Run("a search that stops at the nearest matches says where", func(t *testing.T) {
		claude.For(t).Call("calendar_read", args{"search": "lunch"}).Mentions("not_searched", "events before 2026-03-01 or after 2028-02-29")
	})
}

func TestAContextSaysThatOldMeetingsWereNotSearched(t *testing.T) {
	t.Parallel()
	claude := simtest.Start(t, simtest.Setup{Apps: "calendar", Now: "2027-03-01T09:00:00Z", Files: simtest.Files{
		"calendars/iCloud/Home.ics": ics("UID:a\nSUMMARY:Review\nDTSTART:20240611T120000Z\nDURATION:PT1H\nATTENDEE;CN=Ada Lind:mailto:ada@example.org"),
	}}).Client()
	claude.Call("kairos_context", args{"person": "ada@example.org"}).Want("people.0.last_meeting", "").Mentions("people.0.not_searched", "over a year", "calendar_read")
	claude.Call("calendar_read", args{"search": "ada@example.org"}).Want("events.*.title", "Review")
}
