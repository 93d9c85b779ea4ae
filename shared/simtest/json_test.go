package simtest_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

// recorder collects the failures that would end up in a test's report.
type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures += fmt.Sprintf(format, args...) + "\n"
}

func (r *recorder) want(failure string) {
	r.Helper()
	if (failure == "") != (r.failures == "") || !strings.Contains(r.failures, failure) {
		r.TB.Errorf("the failures are %q, want %q", r.failures, failure)
	}
}

func TestAMisspeltPathIsNotAnAbsentField(t *testing.T) {
	const (
		events = `{"events":[{"title":"Choir"}]}`
		undone = `{"result":{"changed":true}}`
		dump   = `{"mail":{"windows":[],"messages":[]},"notes":[{"title":"Packing"}]}`
	)
	for _, c := range []struct{ name, tool, text, path, failure string }{
		{"an absent field", "calendar_read", events, "events.0.location", ""},
		{"an absent item", "calendar_read", events, "events.7.title", ""},
		{"a field that every item lacks", "calendar_read", events, "events.*.location", ""},
		{"a field of any result", "calendar_read", events, "paging.cursor", ""},
		{"any name of a map", "kairos_day", `{}`, "as_of.mail", ""},
		{"a misspelt field", "calendar_read", events, "events.0.loction", `no "loction"`},
		{"a misspelt field of an empty list", "calendar_read", `{"events":[]}`, "events.*.titel", `no "titel"`},
		{"a field at the wrong depth", "calendar_read", events, "location", `no "location"`},
		{"a list taken for an object", "calendar_read", events, "events.title", `no "title"`},
		{"another tool's field", "calendar_read", events, "reminders", `no "reminders"`},
		{"an absent field of a result that is passed on", "kairos_undo", undone, "result.warning", ""},
		{"a misspelt field of a result that is passed on", "kairos_undo", undone, "result.wraning", `"wraning"`},
		{"an empty list in a dump", "", dump, "mail.windows", ""},
		{"an optional field in a dump", "", dump, "notes.0.jammed", ""},
		{"a misspelt field in a dump", "", dump, "mail.widnows", `"widnows"`},
		{"a misspelt field of an empty list in a dump", "", dump, "mail.messages.*.mialbox", `"mialbox"`},
		{"a field at the wrong depth in a dump", "", dump, "windows", "never left out"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := &recorder{TB: t}
			parsed := simtest.Parse(report, c.text)
			if c.tool != "" {
				parsed = simtest.ParseResult(report, c.tool, c.text)
			}
			parsed.Want(c.path, "")
			report.want(c.failure)
		})
	}
	for name, ask := range map[string]func(simtest.JSON){
		"Has":                 func(j simtest.JSON) { j.Has("events.0.titel") },
		"an item of Items":    func(j simtest.JSON) { j.Items("events")[0].Text("titel") },
		"the path of Where":   func(j simtest.JSON) { j.Get("events.0.attendees").Where("titel", "Choir") },
		"a Where without hit": func(j simtest.JSON) { j.Get("events").Where("title", "Dentist").Has("titel") },
	} {
		t.Run(name, func(t *testing.T) {
			report := &recorder{TB: t}
			ask(simtest.ParseResult(report, "calendar_read", events))
			report.want(`no "titel"`)
		})
	}
}

func TestAResultHoldsOnlyDeclaredFields(t *testing.T) {
	for _, c := range []struct{ name, tool, text, failure string }{
		{"declared fields", "calendar_read", `{"events":[{"title":"Choir","alerts":["1h"]}],"paging":{"total":1}}`, ""},
		{"an error", "calendar_read", `{"error":{"code":"not_found"}}`, ""},
		{"a result that is passed on", "kairos_undo", `{"result":{"whatever":1}}`, ""},
		{"a new field at the top", "calendar_read", `{"weather":"fine"}`, "[weather]"},
		{"a new field of a later item", "calendar_read", `{"events":[{},{"colour":"red"}]}`, "[events[].colour]"},
		{"an object in place of a text", "calendar_read", `{"events":[{"title":{"text":"Choir"}}]}`, "[events[].title.text]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := &recorder{TB: t}
			simtest.ParseResult(report, c.tool, c.text)
			report.want(c.failure)
		})
	}
}
