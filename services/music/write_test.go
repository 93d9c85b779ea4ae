package music_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// writableMac has the tracks T1 to T12, each played as often as its number.
func writableMac(t *testing.T) *simtest.Mac {
	tracks := []string{`{"id":"X","name":"Streamed","outside_library":true}`}
	for n := 1; n <= 12; n++ {
		genre := []string{"Indie Rock", "Hip-Hop/Rap"}[n%2]
		tracks = append(tracks, fmt.Sprintf(`{"id":"T%d","name":"Song %d","plays":%d,"genre":%q,"year":%d}`, n, n, n, genre, 1985+n))
	}
	return simtest.Start(t, simtest.Setup{Apps: "music", Files: simtest.Files{
		"music/library.json": "[" + strings.Join(tracks, ",") + "]",
		"world.json":         `{"music":{"playlists":[{"name":"Road","tracks":["T1","T2","T3","T2"]},{"name":"Mixed","tracks":["T1","X"]},{"name":"Clever","kind":"smart"},{"name":"Bare"}]}}`,
	}})
}

func playlists(mac *simtest.Mac) string {
	return mac.Dump().Want("music.tracks.#", 12).Get("music.playlists").String()
}

func TestPlaylists(t *testing.T) {
	t.Parallel()
	mac := writableMac(t)
	claude := mac.Client()
	before := playlists(mac)
	run := func(name string, test func(claude *simtest.Client)) {
		t.Run(name, func(t *testing.T) {
			test(claude.For(t))
			if after := playlists(mac); after != before {
				t.Errorf("the playlists were\n%s\nand are\n%s", before, after)
			}
		})
	}
	add := args{"action": "add", "name": "Road", "tracks": []string{"T5", "T1", "Song 6"}}
	run("a playlist of my ten most played takes two calls", func(claude *simtest.Client) {
		top := claude.Call("music_top", args{"limit": 10}).Text("tracks.*.id")
		done := claude.Call("music_playlist", args{"action": "create", "name": `Top "10"`, "tracks": strings.Split(top, "|")}).Want("total", 10, "incomplete", "")
		claude.Call("music_playlists", args{"name": `Top "10"`}).Want("tracks.*.id", top, "taken_back", "")
		claude.Undo(done)
	})
	run("a track is not added twice", func(claude *simtest.Client) {
		claude.Undo(claude.Call("music_playlist", add).Want("added", 2, "already_there", 1))
	})
	run("a removal is previewed, and undone in order", func(claude *simtest.Client) {
		asked := args{"action": "remove", "name": "Road", "tracks": "T2"}
		preview := claude.Call("music_playlist", asked).Want("changed", false).Mentions("changes.0.from", "Song 2")
		claude.Undo(claude.Call("music_playlist", simtest.Confirmed(asked, preview)).Want("removed", 2))
	})
	run("a preview says what an undo could not do", func(claude *simtest.Client) {
		claude.Call("music_playlist", args{"action": "remove", "name": "Mixed", "tracks": "X"}).Mentions("warnings", "cannot be undone")
		claude.Call("music_playlist", args{"action": "remove", "name": "Mixed", "tracks": "T1"}).Mentions("warnings", "at the end")
	})
	run("refusals", func(claude *simtest.Client) {
		claude.Fail(fault.Unsupported, "music_playlist", args{"action": "add", "name": "Clever", "tracks": "T1"})
		claude.Fail(fault.NotFound, "music_playlist", args{"action": "remove", "name": "Mediathek", "tracks": "T1"})
		claude.Fail(fault.Conflict, "music_playlist", args{"action": "create", "name": "road"})
		claude.Fail(fault.NotFound, "music_playlist", args{"action": "add", "name": "Road", "tracks": "X"})
		claude.Fail(fault.Ambiguous, "music_playlist", args{"action": "add", "name": "Road", "tracks": "Song"})
	})
	run("what iCloud takes back is tried once more", func(claude *simtest.Client) {
		mac.Set("music.revert", "once")
		claude.Undo(claude.Call("music_playlist", add).Want("added", 2))
		mac.Set("music.revert", "always")
		claude.Fail(fault.NotApplied, "music_playlist", add).Mentions("message", "iCloud")
	})
	run("what iCloud takes back minutes later is noticed", func(claude *simtest.Client) {
		mac.Set("music.revert", "late")
		done := claude.Call("music_playlist", add)
		mac.Set("clock", "+6m")
		claude.Call("music_playlists", nil).Mentions("taken_back", "Road", "iCloud")
		claude.Fail(fault.Conflict, "kairos_undo", args{"id": done.Text("activity_id")}).Mentions("message", "iCloud")
	})
	run("an interrupted write is settled as far as it got", func(claude *simtest.Client) {
		mac.Set("fault.music", "die-after")
		id := claude.Fail(fault.OutcomeUnknown, "music_playlist", add).Text("activity_id")
		mac.Eventually("the change is settled", func() bool {
			mac.Set("clock", "+1m")
			return claude.Status(id) == "done"
		})
		claude.Do("kairos_undo", args{"id": id})
	})
	run("an interrupted undo is not blamed on iCloud", func(claude *simtest.Client) {
		done := claude.Call("music_playlist", args{"action": "add", "name": "Road", "tracks": "T5"})
		mac.Set("fault.music", "die-after")
		id := claude.TryDo("kairos_undo", args{"id": done.Text("activity_id")}).Want("error.code", fault.OutcomeUnknown).Text("error.activity_id")
		mac.Eventually("the undo is settled", func() bool { return claude.Status(id) == "done" })
		claude.Call("music_playlists", nil).Want("taken_back", "")
	})
	run("random writes are undone", func(claude *simtest.Client) {
		random := rand.New(rand.NewPCG(1, 2))
		names := []string{"Road"}
		var made []simtest.JSON
		var states []string
		for n := range 14 {
			at := random.IntN(len(names))
			tracks := []string{fmt.Sprint("T", 1+random.IntN(6)), fmt.Sprint("T", 1+random.IntN(6))}
			asked := args{"action": "add", "name": names[at], "tracks": tracks}
			switch fresh := fmt.Sprint("List ", n); random.IntN(6) {
			case 0:
				asked = args{"action": "create", "name": fresh, "tracks": tracks}
				names = append(names, fresh)
			case 1:
				asked = args{"action": "rename", "name": names[at], "new_name": fresh}
				names[at] = fresh
			case 2, 3:
				asked = args{"action": "remove", "name": names[at], "tracks": tracks[0]}
			}
			state := playlists(mac)
			if done := claude.TryDo("music_playlist", asked); done.Has("activity_id") {
				made = append(made, done)
				states = append(states, state)
			}
		}
		if len(made) < 7 {
			t.Errorf("only %d writes were made", len(made))
		}
		for i, done := range slices.Backward(made) {
			claude.Undo(done)
			if now := playlists(mac); now != states[i] {
				t.Errorf("after undoing %s the playlists are\n%s\nand not\n%s", done, now, states[i])
			}
		}
	})
}

func TestThePlayerAndTheFilters(t *testing.T) {
	t.Parallel()
	mac := writableMac(t)
	claude := mac.Client()
	t.Run("genre and year", func(t *testing.T) {
		claude := claude.For(t)
		claude.Call("music_top", args{"genre": "rock", "year": "80s"}).Want("tracks.*.id", "T4|T2")
		claude.Call("music_search", args{"genre": "hip hop", "year": "1990-1992"}).Want("tracks.*.year", "1992|1990")
		claude.Call("music_search", args{"query": "song", "year": 1986}).Want("tracks.*.id", "T1")
		claude.Fail(fault.InvalidInput, "music_top", args{"year": "20s"})
	})
	t.Run("a play that Music ignores is an error", func(t *testing.T) {
		mac.Set("music.play", "needs-item")
		claude.For(t).Fail(fault.NotApplied, "music_control", args{"action": "play"}).Mentions("fix", "playlist")
	})
	t.Run("each command acts at once and is logged", func(t *testing.T) {
		claude := claude.For(t)
		claude.Call("music_control", args{"playlist": "Road", "volume": 30}).Want("changed", true, "state", "playing", "track.id", "T1", "volume", 30)
		claude.Call("music_control", args{"action": "next", "key": "k"}).Want("track.id", "T2")
		claude.Call("music_control", args{"action": "next", "key": "k"}).Want("repeated", true)
		claude.Call("music_control", args{"action": "previous"}).Want("track.id", "T1")
		claude.Call("music_control", args{"action": "play", "track": "song 7"}).Want("track.id", "T7")
		claude.Call("music_control", args{"action": "play"}).Want("changed", false)
		claude.Call("kairos_activity", nil).Mentions("changes.0.summary", "Play", "Song 7")
	})
	t.Run("a playlist counts as played only if the song changes or starts again", func(t *testing.T) {
		claude := claude.For(t)
		claude.Fail(fault.Conflict, "music_control", args{"playlist": "Bare"}).Mentions("message", "empty")
		mac.Set("clock", "+1m")
		mac.Set("fault.music", "ignore")
		claude.Fail(fault.NotApplied, "music_control", args{"playlist": "Road"})
		claude.Call("music_control", args{"playlist": "Road"}).Want("track.id", "T1")
		claude.Call("music_control", args{"playlist": "Mixed"}).Want("track.id", "T1")
	})
	t.Run("a pause and a volume are undone", func(t *testing.T) {
		claude := claude.For(t)
		claude.Undo(claude.Call("music_control", args{"action": "pause", "volume": 0}).Want("state", "paused", "volume", 0))
		claude.Call("music_now", nil).Want("state", "playing", "volume", 30)
	})
	t.Run("a closed Music stays closed", func(t *testing.T) {
		mac.Set("running.music", "false")
		claude.For(t).Fail(fault.AppNotRunning, "music_control", args{"action": "pause"}).Mentions("fix", "open_if_closed")
		claude.For(t).Fail(fault.AppNotRunning, "music_playlist", args{"action": "create", "name": "New"})
		mac.Dump().Want("music.running", false)
	})
}

func TestATrackIsNeverPickedByAPartOfItsName(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "music", Files: simtest.Files{"music/library.json": `[{"id":"H","name":"Homeward (Live)","artist":"The Larks"}]`}})
	claude := mac.Client()
	for _, part := range []string{"Home", "Homeward", "Larks"} {
		t.Run(part, func(t *testing.T) {
			claude.For(t).Fail(fault.NotFound, "music_playlist", args{"action": "create", "name": "Mix", "tracks": []string{part}}).Want("candidates", "H")
			claude.For(t).Fail(fault.NotFound, "music_control", args{"track": part}).Want("candidates", "H")
		})
	}
	for _, whole := range []string{"homeward live", "Homeward (Live) by The Larks", "The Larks - Homeward (Live)"} {
		t.Run(whole, func(t *testing.T) {
			claude.For(t).Call("music_playlist", args{"action": "create", "name": whole, "tracks": []string{whole}}).Want("added", 1)
		})
	}
}

func TestPlayingAGenreSaysWhatToDo(t *testing.T) {
	t.Parallel()
	mac := writableMac(t)
	before := playlists(mac)
	mac.Client().Fail(fault.Unsupported, "music_control", args{"genre": "rock"}).Want("candidates", "T2|T4|T6|T8|T10|T12").Mentions("fix", "music_playlist")
	mac.Client().Call("music_control", args{"genre": "rock", "track": "Song 4"}).Want("track.name", "Song 4")
	if after := playlists(mac); after != before {
		t.Errorf("it left %s", after)
	}
}
