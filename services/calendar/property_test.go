package calendar_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/simtest"
	"kairos/shared/text/rawjson"
)

// Europe's and Lord Howe's clocks change within four weeks of these days.
var seasons = []string{"2027-03-20", "2027-10-01"}

type dice struct{ *rand.Rand }

func (d dice) pick(words ...string) string { return words[d.IntN(len(words))] }

func (d dice) fields(day time.Time) args {
	all := args{
		"title": d.pick("Café", "Walk", "日本"), "start": day.Format(time.DateOnly) + d.pick("", " 09:30", " 23:45", " 00:15", " 02:15"),
		"location": d.pick("Hall", "Park"), "geo": d.pick("1.5,2.5", "-33.9,151.2,80"), "notes": d.pick("a\nb", " c "), "url": "https://example.com/ä",
		"alerts": []string{d.pick("15m", "1d", "2027-03-01 08:00")}, "availability": d.pick("busy", "free"), "time_zone": d.pick("Asia/Kathmandu", "Europe/Berlin"),
		"calendar": d.pick("Home", "Work"), "repeat": d.pick("FREQ=WEEKLY;COUNT=5", "FREQ=DAILY;INTERVAL=9;UNTIL="+day.AddDate(0, 1, 0).Format("20060102")),
	}
	some := args{}
	for _, name := range []string{"title", "start", "location", "geo", "notes", "url", "alerts", "availability", "time_zone", "calendar", "repeat"} {
		if d.IntN(4) == 0 || name == "start" && d.IntN(2) == 0 {
			some[name] = all[name]
		}
	}
	return some
}

// everything lists what a person would see, without ids and the wording of rules.
func everything(claude *simtest.Client) (lines []string) {
	for _, listed := range allEvents(claude, args{"since": "2026-01-01", "until": "2028-12-31"}) {
		if listed.Has("location") {
			listed = claude.Call("calendar_read", args{"id": listed.Text("id")}).Get("events.0")
		}
		object, _ := rawjson.ParseObject(listed.Raw)
		lines = append(lines, string(object.Without("id", "repeat", "repeat_text", "next_dates").JSON()))
	}
	slices.Sort(lines)
	return lines
}

func TestRandomWritesAreUndoneExactly(t *testing.T) {
	t.Parallel()
	for seed, setting := range [][]string{
		{"Pacific/Kiritimati", "booleans", "number"},
		{"Pacific/Pago_Pago", "exceptions", "dropped", "split_count", "kept", "detached_id", "same"},
		{"Australia/Lord_Howe", "rules", "rewritten", "boundary", "closed", "first_changed", "visible"},
		{"Europe/Berlin", "first_changed", "nil"},
		{"UTC", "status", "stale", "exceptions", "dropped"},
	} {
		t.Run(setting[0], func(t *testing.T) {
			t.Parallel()
			mac := simtest.Start(t, simtest.Setup{Apps: "calendar", MacOS: []int{14, 15, 26, 27}[(seed+*turn)%4], Zone: setting[0], Now: "2027-03-01T00:00:00Z", Files: simtest.Files{
				"calendars/iCloud/Home.ics": ics(choir, standup), "calendars/Acme/Work.ics": ics(pottery+"\nEXDATE;TZID=Europe/Berlin:20270320T100000",
					"UID:yoga\nSUMMARY:Yoga\nDTSTART:20270925T070000\nDURATION:PT1H\nRRULE:FREQ=WEEKLY;COUNT=7"),
			}})
			for pair := range slices.Chunk(setting[1:], 2) {
				mac.Set("eventkit."+pair[0], pair[1])
			}
			// Writes whose preview announces an inexact undo are left out.
			announced := []string{"may not bring them back", "cannot be undone"}
			if slices.Contains(setting, "first_changed") {
				announced = append(announced, "nor undo earlier changes")
			}
			claude := mac.Client()
			for round := range *rounds {
				mac.Set("clock", "+2h")
				writeAndUndo(t, claude, dice{rand.New(rand.NewPCG(uint64(seed), uint64(round)))}, seasons[round%2], announced)
			}
		})
	}
}

var turn = flag.Int("turn", 0, "gives each zone another version of macOS")

var rounds = flag.Int("rounds", 2, "how often ten random writes are made and undone in each zone")

func writeAndUndo(t *testing.T, claude *simtest.Client, d dice, season string, announced []string) {
	began := everything(claude)
	var done []simtest.JSON
	var story []string
	for len(done) < 10 {
		day, _ := time.Parse(time.DateOnly, season)
		day = day.AddDate(0, 0, d.IntN(30))
		name, call := d.pick("create", "update", "update", "update", "delete"), d.fields(day)
		events := allEvents(claude, args{"since": "2026-01-01", "until": "2028-12-31"})
		if name == "create" || len(events) == 0 {
			name, call["title"], call["start"] = "create", "New", day.Format(time.DateOnly)+d.pick("", " 18:00")
		} else if name == "delete" {
			// A single occurrence would come back as a separate event, which its preview announces.
			call = args{"id": events[d.IntN(len(events))].Text("id"), "span": d.pick("future", "all")}
		} else if call["id"], call["span"] = events[d.IntN(len(events))].Text("id"), d.pick("this", "future", "all"); d.IntN(3) == 0 {
			call["clear"] = d.pick("location", "geo", "notes", "alerts", "repeat", "time_zone")
		}
		result := claude.Try("calendar_"+name, call)
		if slices.ContainsFunc(announced, func(words string) bool { return strings.Contains(result.Text("warnings"), words) }) {
			continue
		}
		if result.Has("confirmation") {
			result = claude.Try("calendar_"+name, simtest.Confirmed(call, result))
		}
		story = append(story, fmt.Sprint(name, call, result.Text("error")))
		// A new rule can meet a date that was deleted under an older one, which no script can see before.
		if result.Has("incomplete") && call["repeat"] == nil || !slices.Contains([]fault.Code{"", fault.InvalidInput, fault.Unsupported}, fault.Code(result.Text("error.code"))) {
			t.Fatalf("%s\n%s", strings.Join(story, "\n"), result)
		}
		if result.Has("activity_id") {
			done = append(done, result)
		}
	}
	for _, result := range slices.Backward(done) {
		if undone := claude.TryDo("kairos_undo", args{"id": result.Text("activity_id")}); undone.Has("error") || undone.Has("result.incomplete") {
			t.Fatalf("%s\nundoing %s\n%s", strings.Join(story, "\n"), result, undone)
		}
	}
	if ended := everything(claude); !slices.Equal(began, ended) {
		t.Fatalf("%s\nbegan:\n%s\nended:\n%s", strings.Join(story, "\n"), strings.Join(began, "\n"), strings.Join(ended, "\n"))
	}
}

func TestADeletedOccurrenceAndOneThatTheClocksSkip(t *testing.T) {
	_, claude := start(t)
	created := claude.Call("calendar_create", args{"title": "Swim", "start": "2027-03-22 07:00", "repeat": "FREQ=WEEKLY;COUNT=3"}).
		Want("created.next_dates", "Mon 2027-03-29 07:00|Mon 2027-04-05 07:00")
	one := args{"id": created.Text("created.id")}
	claude.Call("calendar_delete", one).Mentions("warnings", "separate event")
	claude.Undo(claude.Do("calendar_delete", one)).Want("result.created.start", "Mon 2027-03-22 07:00", "result.created.recurring", "")
	claude.Call("calendar_read", args{"since": "2027-03-20", "until": "2027-05-01"}).Want("count", 3)

	nights := args{"since": "2027-03-27", "search": "night"}
	claude.Call("calendar_create", args{"title": "Night", "start": "2027-03-27 02:30", "repeat": "FREQ=DAILY;COUNT=3"})
	skipped := claude.Call("calendar_read", nights).Want("events.1.start", "Sun 2027-03-28 03:30").Text("events.1.id")
	claude.Fail(fault.Unsupported, "calendar_delete", args{"id": skipped, "span": "future"})
	claude.Fail(fault.Unsupported, "calendar_update", args{"id": skipped, "span": "future", "title": "Late night"})
	claude.Fail(fault.Unsupported, "calendar_update", args{"id": skipped, "span": "all", "end": "2027-03-28 05:00"})
	claude.Do("calendar_update", args{"id": skipped, "span": "all", "title": "Late night"})
	claude.Call("calendar_read", nights).Want("events.*.start", "Sat 2027-03-27 02:30|Sun 2027-03-28 03:30|Mon 2027-03-29 02:30")
}

func TestFreeTimeAgreesWithCountingMinutes(t *testing.T) {
	mac, claude := start(t)
	d := dice{rand.New(rand.NewPCG(3, 4))}
	zone, _ := time.LoadLocation("Europe/Berlin")
	since, until := time.Date(2027, 3, 25, 0, 0, 0, 0, zone), time.Date(2027, 4, 1, 0, 0, 0, 0, zone)
	var events []string
	var busy []dates.Range
	for i := range 40 {
		begins, minutes := since.Add(time.Duration(d.IntN(8*1440)-600)*time.Minute), 1+d.IntN(300)
		kind := d.pick("STATUS:CONFIRMED", "STATUS:CONFIRMED", "TRANSP:TRANSPARENT", "STATUS:CANCELLED", "ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.com")
		events = append(events, fmt.Sprintf("UID:%d\nDTSTART:%s\nDURATION:PT%dM\n%s", i, begins.UTC().Format("20060102T150405Z"), minutes, kind))
		if kind == "STATUS:CONFIRMED" {
			busy = append(busy, dates.Range{Since: begins, Until: begins.Add(time.Duration(minutes) * time.Minute)})
		}
	}
	mac.Add(simtest.Files{"calendars/iCloud/Busy.ics": ics(events...)})
	for range 25 {
		from, to, least, buffer, weekends := d.pick("00:00", "01:00", "09:30"), d.pick("12:00", "18:15", "24:00"), 1+d.IntN(90), d.IntN(3)*20, d.IntN(2) == 0
		var want []string
		margin, run := time.Duration(buffer)*time.Minute, 0
		for at := since; !at.After(until); at = at.Add(time.Minute) {
			open := at.Before(until) && at.Format("15:04") >= from && at.Format("15:04") < to && (weekends || at.Weekday()%6 != 0)
			if open && !slices.ContainsFunc(busy, func(r dates.Range) bool { return !at.Before(r.Since.Add(-margin)) && at.Before(r.Until.Add(margin)) }) {
				run++
				continue
			}
			if run >= least {
				want = append(want, fmt.Sprintf(`{"start":%q,"end":%q,"minutes":%d}`, dates.Time(at.Add(-time.Duration(run)*time.Minute)), dates.Time(at), run))
			}
			run = 0
		}
		claude.Call("calendar_free", args{"since": "2027-03-25", "hours": from + "-" + to, "minutes": least, "buffer_minutes": buffer, "weekends": weekends}).
			Want("free", strings.Join(want, "|"))
	}
}
