package music_test

import (
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type args = simtest.Args

func TestMusic(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "music", Files: simtest.Files{
		"music/library.json": `[{"id":"A","name":"Été","artist":"Maré","album":"Coast","duration_s":200,"plays":3,"last_played":"2027-03-08T23:30:00Z"},
			{"id":"B","name":"Harbour","artist":"Low Sun","album":"Coast","plays":9,"last_played":"2027-03-01T10:00:00Z"},{"id":"C","name":"Unheard"}]`,
		"world.json": `{"music":{"playing":"B","playlists":[{"name":"Road 🚗","tracks":["B","A"]},{"name":"Empty","kind":"smart"},{"name":"Mix"},{"name":"Mix","kind":"subscription"}]}}`,
	}})
	claude := mac.Client()
	claude.Call("music_now", nil).Want("state", "playing", "track.name", "Harbour")
	claude.Call("music_top", nil).Want("tracks.*.name", "Harbour|Été")
	claude.Call("music_played", args{"since": "2027-03-09"}).Want("tracks.*.last_played", "Tue 2027-03-09 00:30")
	claude.Call("music_search", args{"query": "mare ETE"}).Want("total", 1, "tracks.0.id", "A")
	claude.Call("music_search", args{"query": `“low sun” OR unheard -harbour`}).Want("tracks.*.name", "Unheard")
	claude.Call("music_playlists", nil).Want("playlists.*.kind", "playlist|smart|playlist|subscription")
	claude.Call("music_playlists", args{"name": "road"}).Want("tracks.*.name", "Harbour|Été")
	claude.Call("music_playlists", args{"name": "Empty"}).Want("tracks.#", 0)
	claude.Fail(fault.Ambiguous, "music_playlists", args{"name": "Mix"})
	for _, unseen := range []string{"station", "streamed"} {
		mac.Set("music.player", unseen)
		claude.Call("music_now", nil).Want("state", "playing", "track", "").Mentions("message", "unknown", "station")
	}

	mac.Set("running.music", "false")
	for _, tool := range []string{"music_now", "music_top", "music_played", "music_playlists"} {
		claude.Call(tool, nil).Want("running", false).Mentions("message", "open_if_closed")
	}
	claude.Call("kairos_health", nil).Want("ok", true)
	mac.Dump().Want("music.running", false)
	claude.Call("music_now", args{"open_if_closed": true}).Want("running", true)

	mac.Set("clock", "+1m")
	mac.Set("music.broken", "B")
	claude.Call("music_top", nil).Want("tracks.*.name", "Été", "incomplete.*.what", "1 of the tracks")
	claude.Fail(fault.NotFound, "music_control", args{"track": "B"}).Mentions("message", "not certain", "1 of the tracks")
	mac.Set("music.broken", "none")
	mac.Set("clock", "+1m")
	mac.Set("music.reorder", "true")
	claude.Fail(fault.Conflict, "music_top", nil)
	mac.Set("permission.music", "denied")
	claude.Fail(fault.PermissionNeeded, "music_now", nil).Mentions("fix", "Automation")
}

func TestALargeLibraryIsKeptLongerThanItTakesToRead(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{NoBackground: true, Apps: "music", Generate: "large", SlowClock: true})
	claude := mac.Client()
	claude.Call("music_top", nil)
	for _, wait := range []struct {
		span    string
		rereads bool
	}{{"+28m", false}, {"+2m", true}} {
		mac.Set("clock", wait.span)
		cost := mac.Cost(func() { claude.Call("music_search", args{"query": "harbour"}) })
		if (cost.AppleEvents > 0) != wait.rereads {
			t.Errorf("after %s a search sent %d Apple Events", wait.span, cost.AppleEvents)
		}
	}
}
