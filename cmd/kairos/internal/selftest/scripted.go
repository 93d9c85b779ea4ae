package selftest

import (
	"encoding/json"
	"fmt"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
)

// read is a call of a tool that only reads.
type read struct{ tool, arguments string }

// anyRead is the one field that the results of all apps' reads share.
type anyRead struct {
	Incomplete []tool.Gap `json:"incomplete"`
}

// reads is a check that these calls succeed. It reports nothing of their results, which hold the user's items.
func (t *test) reads(name string, calls ...read) bool {
	return t.check(name, func() string {
		var partial []string
		for _, call := range calls {
			raw := t.call(call.tool, "%s", json.RawMessage(call.arguments))
			if t.app == "music" && !as[result.MusicStatus](raw).Running {
				panic(stop{Skipped, access.Title(t.app) + " is closed. Open it and run the test again."})
			}
			if gaps := as[anyRead](raw).Incomplete; len(gaps) > 0 {
				partial = append(partial, fmt.Sprintf("%s left %d parts out.", call.tool, len(gaps)))
			}
		}
		return strings.Join(partial, " ")
	})
}

func (t *test) contacts() {
	t.check("how it launches, stores birthdays, and its prices", func() string { return t.observe("app", "") })
	t.reads("read the cards' columns and birthdays", read{"contacts_search", `{"limit":1}`}, read{"contacts_birthdays", `{"limit":1}`})
	t.check("a card is made, changed and taken back", func() string {
		made := as[result.ContactWrite](t.call("contacts_create",
			`{"first_name":"Kairos","last_name":"Test","job_title":"Tester","birthday":"29 February","add_phone":"mobile: +1 202 555 0143"}`))
		want("the number of fields that Contacts stored otherwise", len(made.Adjusted), 0)
		want("the birthday", *made.Created.Birthday, result.BirthDate{Month: 2, Day: 29})
		changed := as[result.ContactWrite](t.call("contacts_update",
			`{"id":%q,"clear":"job_title,birthday","remove_phone":"mobile","add_email":"work: test@example.com","add_address":"1 Test Lane; Testville","note":"One\nTwo"}`, made.Created.ID))
		want("the number of changes that Contacts stored otherwise", len(changed.Adjusted), 0)
		want("the label", changed.Updated.Emails[0].Label, "work")
		return ""
	})
	t.skip("kairos_open shows the right item", "Only you can tell: try `kairos call kairos_open` with an id from each app.")
	t.skip("birthdays fall on the right day", "Only you can tell: compare `kairos call contacts_birthdays` with Contacts.")
}

func (t *test) music() {
	t.check("its prices", func() string { return t.observe("app", "") })
	if !t.reads("read the player, the library and the playlists", read{"music_now", `{}`}, read{"music_top", `{"limit":1}`}, read{"music_playlists", `{"limit":1}`}) {
		return
	}
	t.check("a playlist is made and taken back", func() string {
		t.call("music_playlist", `{"action":"create","name":%q}`, testName)
		// Its undo takes a song out of a playlist, and reports are unsure whether the library keeps it then.
		return "Adding and removing tracks is not tried, since it would touch your songs."
	})
	t.skip("playback is controlled", "It would start sound: try `kairos call music_control`.")
}
