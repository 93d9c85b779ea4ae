package calendar_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"kairos/shared/fault"
	"kairos/shared/simtest"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
)

const (
	pottery = "UID:pottery\nSUMMARY:Pottery\nDTSTART;TZID=Europe/Berlin:20270306T100000\nDURATION:PT2H\nRRULE:FREQ=WEEKLY;COUNT=6"
	standup = "UID:standup\nSUMMARY:Standup\nDTSTART;TZID=Europe/Berlin:20270412T090000\nDURATION:PT15M\nRRULE:FREQ=DAILY;COUNT=4\nLOCATION:Hall\nGEO:52.5;13.4"
	review  = "UID:review\nSUMMARY:Review\nDTSTART:20270501T100000Z\nDURATION:PT1H\nORGANIZER;CN=Søren:mailto:soren@example.org\nATTENDEE;PARTSTAT=DECLINED:mailto:me@example.com"
)

func TestDaysAndTimesStayPutInEveryZone(t *testing.T) {
	mac, claude := start(t)
	mac.Set("zone", "America/Los_Angeles")
	claude.Call("calendar_create", args{"title": "Band", "start": "2027-03-09 18:00"})
	claude.Call("calendar_read", args{"date": "2027-03-09", "search": "band"}).Want("events.*.start", "Tue 2027-03-09 18:00")
	claude.Call("calendar_read", args{"date": "2027-03-10"}).Want("count", 0)
	mac.Set("zone", "Pacific/Auckland")
	claude.Call("calendar_create", args{"title": "Regatta", "start": "2027-12-21"})
	for _, zone := range []string{"Pacific/Auckland", "Pacific/Pago_Pago"} {
		mac.Set("zone", zone)
		for day, count := range map[string]int{"20": 0, "21": 1, "22": 0} {
			claude.Call("calendar_read", args{"date": "2027-12-" + day}).Want("count", count)
		}
	}
	for state, word := range map[string]string{"denied": "denied", "unasked": "not been asked", "writeonly": "write-only"} {
		mac.Set("permission.calendar", state)
		claude.Fail(fault.PermissionNeeded, "calendar_read", nil).Mentions("message", word)
	}
}

func TestSeriesPeopleAndRefusals(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Files: simtest.Files{
		"calendars/Acme/Calendar.ics": ics(pottery, standup, review), "calendars/iCloud/Calendar.ics": ics(choir),
		"world.json": `{"calendar":{"read_only":["iCloud/Calendar"],"most_alarms":{"Acme/Calendar":2}}}`,
	}})
	claude := mac.Client()
	read := func(search string) simtest.JSON {
		return claude.Call("calendar_read", args{"since": "2027-01-01", "until": "2040-01-01", "search": search})
	}
	cut := args{"id": read("pottery").Text("events.2.id"), "span": "future"}
	claude.Call("calendar_delete", cut).Mentions("preview", "from Sat 2027-03-20 10:00 on")
	deleted := claude.Do("calendar_delete", cut)
	read("pottery").Want("events.*.start", "Sat 2027-03-06 10:00|Sat 2027-03-13 10:00")
	claude.Fail(fault.NotFound, "calendar_delete", cut)
	claude.Undo(deleted)
	read("pottery").Want("count", 6, "events.5.start", "Sat 2027-04-10 10:00")
	extended := claude.Do("calendar_update", args{"id": read("pottery").Text("events.2.id"), "span": "future", "repeat": "FREQ=WEEKLY;COUNT=6"})
	read("pottery").Want("count", 2+6)
	claude.Undo(extended)

	moved := claude.Do("calendar_update", args{"id": read("standup").Text("events.2.id"), "start": "2027-04-14 10:00"}).Want("updated.end", "Wed 2027-04-14 10:15", "updated.geo", "52.5,13.4")
	claude.Do("calendar_update", args{"id": read("standup").Text("events.1.id"), "span": "all", "title": "Standup 2", "start": "2027-04-13 08:00"})
	read("standup 2").Want("events.*.start", "Mon 2027-04-12 08:00|Tue 2027-04-13 08:00|Wed 2027-04-14 10:00|Thu 2027-04-15 08:00")
	claude.Call("calendar_update", args{"id": read("standup").Text("events.0.id"), "span": "all", "repeat": "FREQ=WEEKLY"}).Mentions("warnings", "may not bring them back")
	mac.Set("eventkit.coordinates", "crash")
	claude.Call("calendar_read", args{"id": read("standup").Text("events.0.id")}).Want("events.0.location", "Hall", "incomplete.0.what", "geo", "events.0.next_dates.#", 3)
	claude.Call("calendar_delete", args{"id": read("standup").Text("events.0.id"), "span": "all"}).Mentions("warnings", "map pin", "exceptions")
	claude.Fail(fault.Conflict, "kairos_undo", args{"id": moved.Text("activity_id")})

	meeting := read("soren").Want("events.0.my_response", "declined", "events.0.organizer.address", "soren@example.org", "events.0.from_others", true)
	before := mac.Dump().Text("calendar")
	claude.Fail(fault.NotAllowed, "calendar_delete", args{"id": meeting.Text("events.0.id")})
	claude.Fail(fault.NotAllowed, "calendar_manage", args{"action": "delete", "calendar": "Acme/Calendar"})
	for _, bad := range []struct {
		code        fault.Code
		name, value string
	}{
		{fault.Ambiguous, "calendar", "Calendar"}, {fault.NotAllowed, "calendar", "iCloud/Calendar"}, {fault.InvalidInput, "end", "2027-03-06 10:00"},
		{fault.InvalidInput, "start", "2027-02-30"}, {fault.InvalidInput, "start", "2027-03-28 02:30"}, {fault.InvalidInput, "repeat", "FREQ=HOURLY"},
		{fault.InvalidInput, "repeat", "FREQ=DAILY;INTERVAL=2;BYDAY=SA"}, {fault.InvalidInput, "repeat", "FREQ=WEEKLY;BYDAY=MO"}, {fault.InvalidInput, "repeat", "FREQ=WEEKLY;BYMONTH=3"},
		{fault.InvalidInput, "alerts", "arrive"}, {fault.InvalidInput, "geo", "91,0"}, {fault.Unsupported, "availability", "tentative"}, {fault.NotApplied, "alerts", "1m,2m,3m"},
	} {
		create := args{"title": "Bad", "start": "2027-03-06 11:00"}
		create[bad.name] = bad.value
		claude.Fail(bad.code, "calendar_create", create)
	}
	mac.Dump().Want("calendar", before)
	claude.Call("calendar_create", args{"title": "pottery", "start": "2027-03-06 11:00", "calendar": "Acme/Calendar", "repeat": "FREQ=YEARLY"}).
		Want("conflicts.*.title", "Pottery", "possible_duplicate.title", "Pottery", "created.repeat_text", "every year")
	read("pottery").Want("count", 6+13)
}

// The scripts skip what a search cannot match, and must never skip what fold would find.
func TestASearchFindsWhatFoldingFinds(t *testing.T) {
	t.Parallel()
	d := dice{rand.New(rand.NewPCG(7, 8))}
	word := func() string {
		return d.pick("Straße", "STRASSE", "Søren", "Łucja", "Cafe\u0301", "café", "İzmir", "ﬁnal", "Ｔｏｋｙｏ", "Ёлка", "елка", "ΟΔΟΣ", "οδός", "東京", "l’été", "l'ete", "co\u00adop", "coop", "🎂", "Œuvre", "plain")
	}
	var events, reminders []string
	texts := map[string]string{}
	for i := range 60 {
		id, title, place, notes := fmt.Sprint(i), fmt.Sprint(word(), " #", i), word(), word()+word()
		texts[title] = title + " " + place + " " + notes
		events = append(events, id+"|"+title+"|20270309T100000|DESCRIPTION:"+notes+"|"+d.pick("LOCATION:"+place, "ATTENDEE;CN="+place+":mailto:0@0", "ORGANIZER:mailto:"+url.PathEscape(place)))
		reminders = append(reminders, id+"|"+title+"|20270309T100000|DESCRIPTION:"+place+" "+notes)
	}
	claude := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders", Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events(events...), "reminders/iCloud/Tasks.ics": simtest.Reminders(reminders...),
	}}).Client("KAIROS_MAX_RESULT_CHARS=100000")
	for range 25 {
		search := word() + d.pick("", "", " "+word())
		var want []string
		for title, text := range texts {
			if fold.NewQuery(search).Matches(text) {
				want = append(want, safetext.Visible(title))
			}
		}
		slices.Sort(want)
		for _, found := range []string{
			claude.Call("calendar_read", args{"date": "2027-03-09", "search": search}).Text("events.*.title"),
			claude.Call("reminders_read", args{"search": search}).Text("reminders.*.title"),
		} {
			if got := slices.Sorted(strings.SplitSeq(safetext.Visible(found), "|")); strings.Join(got, "|") != strings.Join(want, "|") {
				t.Errorf("%q finds %q, want %q", search, got, want)
			}
		}
	}
}

func TestRealExportsGiveTheExpectedEvents(t *testing.T) {
	contents := func(name string) string {
		data, err := os.ReadFile(simtest.Reference(t, "samples/calendars/"+name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	samples := simtest.Parse(t, `{"all":`+contents("expected.json")+"}").Items("all")
	mac, claude := start(t)
	for _, sample := range samples {
		mac.Add(simtest.Files{"calendars/Samples/" + sample.Text("file"): contents(sample.Text("file"))})
		mac.Set("zone", sample.Text("zone"))
		found := map[string]int{}
		for _, e := range allEvents(claude, args{"calendar": strings.TrimSuffix(sample.Text("file"), ".ics"), "since": sample.Text("since"), "until": sample.Text("until")}) {
			if start := e.Text("start")[4:]; start >= sample.Text("since") {
				found[start+" "+strings.TrimSpace(e.Text("title"))]++
			}
		}
		for _, e := range sample.Items("events") {
			found[e.Text("start")+" "+e.Text("title")]--
		}
		for event, surplus := range found {
			if surplus != 0 {
				t.Errorf("%s: %s: %+d", sample.Text("file"), event, surplus)
			}
		}
	}
}

func allEvents(claude *simtest.Client, query args) (events []simtest.JSON) {
	for {
		part := claude.Call("calendar_read", query)
		if events = append(events, part.Items("events")...); !part.Has("paging.cursor") {
			return events
		}
		query["cursor"] = part.Text("paging.cursor")
	}
}

func TestALargeWeekCostsOneProcessAndALargeReadIsKeptAMoment(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{NoBackground: true, Apps: "calendar,reminders", Generate: "large", SlowClock: true})
	claude, found := mac.Client(), 0
	week := mac.Within("calendar: a week's events", 300*time.Millisecond, func() { found = claude.Call("calendar_read", nil).Int("total") })
	overdue := mac.Within("reminders: the overdue ones", time.Second, func() { found = min(found, claude.Call("reminders_read", args{"due": "overdue"}).Int("total")) })
	if found == 0 || week.Processes != 1 || overdue.Processes != 1 {
		t.Error("a read found nothing or cost too much")
	}
	claude.Call("calendar_read", nil).Want("as_of", "")

	for _, app := range []struct {
		name         string
		read, create args
	}{
		{"calendar", args{"since": "2020-01-01", "until": "2030-01-01", "search": "zeppelin"}, args{"title": "Zeppelin", "start": "2027-03-09"}},
		{"reminders", args{"completed": true, "search": "zeppelin"}, args{"title": "Zeppelin"}},
	} {
		read := func(total int, remembered bool) {
			t.Helper()
			var result simtest.JSON
			cost := mac.Cost(func() { result = claude.Call(app.name+"_read", app.read).Want("total", total) })
			if result.Has("as_of") != remembered || (cost.Processes == 0) != remembered {
				t.Errorf("%s ran %d scripts for %s", app.name, cost.Processes, result)
			}
		}
		read(0, false)
		read(0, true)
		claude.Call(app.name+"_create", app.create)
		read(1, false)
		mac.Set("clock", "+11s")
		read(1, false)
	}
}

func BenchmarkLargeWeek(b *testing.B) {
	claude := simtest.Start(b, simtest.Setup{NoBackground: true, Apps: "calendar", Generate: "large"}).Client()
	for b.Loop() {
		claude.Call("calendar_read", nil)
	}
}
