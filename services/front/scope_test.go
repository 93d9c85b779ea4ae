package front_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// secret is planted in everything hidden, and never sent: an error may echo an argument.
// It is long enough not to turn up by chance in an id or a token.
const secret = "Zq7wk4xj"

func TestWhatAConnectionMayNotReadDoesNotExistForAnyTool(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Now: "2027-03-09T12:00:00+01:00", Flags: []string{"--write", "all", "--confirm", "off"}, Settings: "reminder_extras = true", Files: simtest.Files{
		"calendars/Acme/Open.ics": simtest.Events("o|Plan open|20270309T090000"),
		"calendars/Acme/AZq7wk4xj.ics": simtest.Events("h|Plan Zq7wk4xj|20270309T130000|LOCATION:Zq7wk4xj|ATTENDEE;CN=Plan Zq7wk4xj:mailto:plan@example.com", "i|Plan again Zq7wk4xj|20270310T090000",
			"j|Invited Zq7wk4xj|20270309T160000|ORGANIZER;CN=Zq7wk4xj:mailto:zq7wk4xj@example.com|ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:me@example.com"),
		"reminders/Acme/Open.ics":          simtest.Reminders("o|Plan open|20270309T090000"),
		"reminders/Acme/AZq7wk4xj.ics":     simtest.Reminders("h|Plan Zq7wk4xj|20270309T090000|X-FLAGGED:1|CATEGORIES:Plan,Zq7wk4xj"),
		"contacts/all.vcf":                 simtest.Card("Plan", "Open", "CATEGORIES:Open") + simtest.Card("Plan", secret, "BDAY:1990-03-09", "EMAIL:plan@example.com", "TEL:+1 617 555 0100", "CATEGORIES:AZq7wk4xj"),
		"notes/iCloud/Open/a.md":           "Plan open\nPlan",
		"notes/iCloud/AZq7wk4xj/Deep/b.md": "Plan open Zq7wk4xj\nPlan Zq7wk4xj", "notes/iCloud/Recently Deleted/c.md": "Plan gone Zq7wk4xj\nZq7wk4xj",
		"mail/Open/INBOX/a.eml":      simtest.Message("a", "Plan <plan@example.com>", "Plan open", "9 Mar 2027 08:00 +0100", "Plan"),
		"mail/AZq7wk4xj/INBOX/b.eml": "In-Reply-To: <a@example.com>\n" + simtest.Message("b", "Plan Zq7wk4xj <plan@example.com>", "Re: Plan open", "9 Mar 2027 09:00 +0100", "Plan Zq7wk4xj gooseberry"),
		"mail/On My Mac/Local/c.eml": simtest.Message("c", "plan@example.com", "Plan Zq7wk4xj", "9 Mar 2027 09:00 +0100", "Plan"),
		"music/library.json":         `[{"id":"A1","name":"Plan Zq7wk4xj","plays":1,"last_played":"2027-03-09T08:00:00Z"}]`,
		"world.json":                 `{"mail":{"signatures":[{"name":"Zq7wk4xj","content":"Zq7wk4xj"}],"rules":[{"name":"Zq7wk4xj"}]},"music":{"playlists":[{"name":"Plan Zq7wk4xj","tracks":["A1"]}]}}`,
	}})
	claude := mac.Client()
	hidden := func(list simtest.JSON) (ids []string) {
		for _, item := range list.Items("") {
			if strings.Contains(item.String(), secret) && item.Has("id") {
				ids = append(ids, item.Text("id"))
			}
		}
		return ids
	}
	// Hidden items and collections by id, and a visible item to move or reply to.
	ids := map[string][]string{
		"calendar":  slices.Concat(hidden(claude.Call("calendar_read", nil).Get("events")), hidden(claude.Call("calendar_calendars", nil).Get("calendars"))),
		"reminders": slices.Concat(hidden(claude.Call("reminders_read", nil).Get("reminders")), hidden(claude.Call("reminders_lists", nil).Get("lists"))),
		"contacts":  hidden(claude.Call("contacts_search", nil).Get("contacts")),
		"notes":     slices.Concat(hidden(claude.Call("notes_list", args{"include_deleted": true}).Get("notes")), hidden(claude.Call("notes_folders", nil).Get("folders"))),
		"mail":      append(hidden(claude.Call("mail_search", nil).Get("messages")), "message://%3Cb@example.com%3E"),
		"music":     {"A1"},
	}
	change := claude.Call("reminders_update", args{"id": ids["reminders"][0], "notes": secret})
	ids[tool.Own] = []string{change.Text("activity_id"), ids["calendar"][0]}
	openEvent := claude.Call("calendar_read", args{"calendar": "Open"}).Text("events.0.id")
	openCard := claude.Call("contacts_search", args{"query": "open"}).Text("contacts.0.id")
	for app, found := range ids {
		if len(found) == 0 {
			t.Fatalf("nothing is hidden in %s", app)
		}
	}
	hiddenState := func() (state []string) {
		dump := mac.Dump()
		for _, path := range []string{"calendar.events", "calendar.calendars", "reminders.reminders", "reminders.lists", "contacts.people", "notes.notes", "mail.messages", "mail.signatures"} {
			for _, item := range dump.Items(path) {
				if strings.Contains(item.String(), secret) || strings.Contains(item.String(), ids["calendar"][len(ids["calendar"])-1]) || strings.Contains(item.String(), ids["reminders"][1]) {
					state = append(state, item.String())
				}
			}
		}
		state = append(state, dump.Get("music").String())
		folders := strings.Split(dump.Text("notes.folders"), "|")
		return append(state, slices.DeleteFunc(folders, func(path string) bool { return !strings.Contains(path, secret) })...)
	}
	before := hiddenState()

	// A selection is no right: it was made while all could be seen.
	mac.Kairos("connection", "add", "early")
	for app, tools := range map[string][2]string{"reminders": {"reminders_read", "reminders_delete"}, "mail": {"mail_search", "mail_trash"}} {
		mac.Kairos("connection", "grant", "early", app, "all", "all")
		early := mac.Connect("early")
		selection := early.Call(tools[0], args{map[string]string{"reminders": "search", "mail": "from"}[app]: secret}).Text("selection")
		mac.Kairos("connection", "revoke", "early", app, "A"+secret, "all")
		if refusal := early.Fail(fault.NotFound, tools[1], args{"selection": selection}); strings.Contains(refusal.String(), secret) {
			t.Errorf("an old selection shows %s", refusal)
		}
	}

	// One connection is granted the open collections, the other all but the hidden ones.
	for _, name := range []string{"granted", "revoked"} {
		mac.Kairos("connection", "add", name)
		for _, app := range []string{"calendar", "reminders", "contacts", "notes", "mail"} {
			if name == "granted" {
				mac.Kairos("connection", "grant", name, app, "Open", "all")
			} else {
				mac.Kairos("connection", "grant", name, app, "all", "all")
				mac.Kairos("connection", "revoke", name, app, "A"+secret, "all")
			}
		}
		limited, answered := mac.Connect(name), 0
		// These would name what is hidden in passing: as a twin, a clash, a sum or an invitation.
		twin := limited.Call("contacts_create", args{"first_name": "Twin", "add_email": "plan@example.com", "add_phone": "617 555 0100", "add_group": "Open"})
		limited.Undo(twin.Want("possible_duplicates", ""))
		limited.Undo(limited.Call("calendar_update", args{"id": openEvent, "start": "2027-03-09 13:00"}).Want("conflicts", ""))
		limited.Call("kairos_day", args{"date": "this week"}).Want("hours.*.calendar", "Acme/Open", "invitations", "")
		limited.Fail(fault.NotFound, "contacts_update", args{"id": openCard, "add_group": "A" + secret})
		limited.Fail(fault.NotFound, "reminders_create", args{"title": "Under", "parent": ids["reminders"][0]})
		limited.Call("reminders_read", args{"tag": "plan"}).Want("total", 0, "incomplete", "")
		for write, search := range map[string]string{"reminders_delete": "reminders_read", "mail_trash": "mail_search"} {
			limited.Fail(fault.InvalidInput, write, args{"selection": claude.Call(search, nil).Text("selection")})
		}
		shown := mac.Dump().Text("shown")
		for _, found := range ids {
			for _, id := range found {
				limited.Fail(fault.NotFound, "kairos_open", args{"id": id})
			}
		}
		mac.Dump().Want("shown", shown)
		for _, def := range catalog.Tools() {
			for _, probe := range probes(def, ids[def.App]) {
				result := limited.Try(def.Name, probe)
				if strings.Contains(strings.ToLower(result.String()), strings.ToLower(secret)) {
					t.Errorf("%s: %s %v shows %s", name, def.Name, probe, result)
				}
				if !result.Has("error") {
					answered++
				}
			}
		}
		if after := hiddenState(); !slices.Equal(before, after) || answered < 60 {
			t.Errorf("%s: %d calls succeeded; what is hidden was\n%v\nand is\n%v", name, answered, before, after)
		}
		limited.Call("kairos_search", args{"query": "plan", "apps": "contacts,mail"}).Want("total", 1+limited.Call("mail_search", args{"query": "plan"}).Int("total")+
			limited.Call("mail_search", args{"query": "-plan", "body": "plan"}).Int("total"))
		limited.Call("mail_unread", nil).Want("total_unread", 1)
		// The index of texts holds the hidden message, which neither matches, comes near nor is counted.
		claude.Call("mail_search", args{"body": "gooseberry"}).Want("total", 1)
		limited.Call("mail_search", args{"body": "gooseberry"}).Want("total", 0, "near", "", "searched.bodies.of", limited.Call("mail_search", nil).Int("total"))
		limited.Call("mail_search", args{"query": "goosebery"}).Want("total", 0, "near", "")
		limited.Call("kairos_search", args{"query": "plan gooseberries", "apps": "mail"}).Want("total", 0, "near.0.missing", "gooseberries")
		limited.Call("calendar_free", args{"since": "2027-03-09 12:30", "until": "2027-03-09 14:30"}).Want("busy.#", 0)
	}
}

// probes are arguments for any tool, from its declaration: harmless ones that would match
// what is hidden, and then each argument in turn with a hidden id, a name that is wrong, or its other values.
func probes(def tool.Def, ids []string) []args {
	base := args{}
	_ = json.Unmarshal([]byte(def.Example), &base)
	for _, p := range def.Params {
		switch _, given := base[p.Name]; {
		case slices.Contains([]string{"query", "person", "title"}, p.Name) && (given || p.Required):
			base[p.Name] = "Plan"
		case p.Name == "start" && given:
			base[p.Name] = "2027-03-10 09:00"
		case !p.Required && (def.Effect == tool.Reads || slices.Contains([]string{"calendar", "list", "folder", "end"}, p.Name)):
			delete(base, p.Name)
		}
	}
	all := []args{base}
	with := func(name string, value any) {
		probe := maps.Clone(base)
		if probe[name] = value; name == "event_id" {
			delete(probe, "person")
		}
		all = append(all, probe)
	}
	if def.Name == "notes_manage" {
		for _, id := range ids {
			all = append(all, args{"action": "rename_folder", "folder": id, "name": "Plan"})
		}
	}
	for _, p := range def.Params {
		switch {
		case p.Item != nil:
			for _, id := range ids {
				with(p.Name, []args{{"tool": "calendar_delete", "arguments": args{"id": id}}})
			}
		case strings.Contains(p.Name, "id") || slices.Contains([]string{"calendar", "calendars", "list", "folder", "mailbox", "account", "group", "add_group", "remove_group", "replaces", "signature", "from"}, p.Name):
			for _, id := range append(slices.Clone(ids), "no such name") {
				with(p.Name, id)
			}
		case p.Type == tool.Boolean && def.Effect == tool.Reads:
			with(p.Name, true)
		case slices.Contains([]string{"search", "query", "body", "subject"}, p.Name):
			with(p.Name, "Plan")
		case def.Effect == tool.Reads || p.Name == "action":
			for _, value := range p.Enum {
				with(p.Name, fmt.Sprint(value))
			}
		}
	}
	return all
}
