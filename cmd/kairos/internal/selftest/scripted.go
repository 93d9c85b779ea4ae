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

// shows is a check that kairos_open takes the item that create makes.
func (t *test) shows(item string, create func() (id string)) {
	t.check("kairos_open shows "+item, func() string {
		want("the app", as[result.Opened](t.call("kairos_open", `{"id":%q}`, create())).App, t.app)
		return "Only you can tell whether the right one came up."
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
	t.shows("a card", func() string {
		return as[result.ContactWrite](t.call("contacts_create", `{"first_name":"Kairos","last_name":"Test"}`)).Created.ID
	})
	t.skip("birthdays fall on the right day", "Only you can tell: compare `kairos call contacts_birthdays` with Contacts.")
}

func (t *test) music() {
	t.check("its prices", func() string { return t.observe("app", "") })
	if !t.reads("read the player, the library and the playlists", read{"music_now", `{}`}, read{"music_top", `{"limit":1}`}, read{"music_playlists", `{"limit":1}`}) {
		return
	}
	t.check("a playlist is made with a song, and taken back", func() string {
		songs := as[result.Tracks](t.call("music_top", `{"limit":1}`)).Tracks
		if len(songs) == 0 {
			panic(stop{Skipped, "No song has been played."})
		}
		made := as[result.PlaylistWrite](t.call("music_playlist", `{"action":"create","name":%q,"tracks":%q}`, testName, songs[0].ID))
		want("the number of its tracks", made.Total, 1)
		return ""
	})
	t.shows("a playlist", func() string {
		return as[result.PlaylistWrite](t.call("music_playlist", `{"action":"create","name":%q}`, testName)).Playlist.ID
	})
	t.check("the volume is changed a little, and set back", t.nudgeVolume)
	t.skip("a song is taken out of a playlist", "Reports are unsure whether the library keeps it then, and the song would be yours.")
	t.skip("playing and skipping", "They would start sound: try `kairos call music_control`.")
}

func (t *test) nudgeVolume() string {
	const step = 3
	volume := as[result.NowPlaying](t.call("music_now", `{}`)).Volume
	want("whether Music tells its volume", volume != nil, true)
	wanted := *volume - step
	if wanted < 0 {
		wanted = *volume + step
	}
	want("whether it changed", as[result.Receipt](t.call("music_control", `{"volume":%d}`, wanted)).ActivityID != "", true)
	return ""
}
