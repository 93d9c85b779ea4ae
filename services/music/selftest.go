package music

import (
	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/worker/probe"
)

// SelfTest is what `kairos selftest` tries in this app.
var SelfTest = probe.Suite{Run: selfTest, Doubts: map[string]string{
	"music.play": "It would start sound.",
}}

func selfTest(t *probe.Test) {
	t.Check("its prices", func() string { return t.Observe("app", "") })
	if !t.Reads("read the player, the library and the playlists", probe.Read{Tool: "music_now", Arguments: `{}`}, probe.Read{Tool: "music_top", Arguments: `{"limit":1}`}, probe.Read{Tool: "music_playlists", Arguments: `{"limit":1}`}) {
		return
	}
	t.Check("a playlist is made with a song, and taken back", func() string {
		songs := probe.As[result.Tracks](t.Call("music_top", `{"limit":1}`)).Tracks
		if len(songs) == 0 {
			probe.Stop(probe.Skipped, "No song has been played.")
		}
		made := probe.As[result.PlaylistWrite](t.Call("music_playlist", `{"action":"create","name":%q,"tracks":%q}`, access.TestName, songs[0].ID))
		probe.Want("the number of its tracks", made.Total, 1)
		return ""
	})
	t.Shows("a playlist", func() string {
		return probe.As[result.PlaylistWrite](t.Call("music_playlist", `{"action":"create","name":%q}`, access.TestName)).Playlist.ID
	})
	t.Check("the volume is changed a little, and set back", func() string { return nudgeVolume(t) })
	t.Skip("a song is taken out of a playlist", "Reports are unsure whether the library keeps it then, and the song would be yours.")
	t.Skip("playing and skipping", "They would start sound: try `kairos call music_control`.")
}

func nudgeVolume(t *probe.Test) string {
	const step = 3
	volume := probe.As[result.NowPlaying](t.Call("music_now", `{}`)).Volume
	probe.Want("whether Music tells its volume", volume != nil, true)
	wanted := *volume - step
	if wanted < 0 {
		wanted = *volume + step
	}
	probe.Want("whether it changed", probe.As[result.Receipt](t.Call("music_control", `{"volume":%d}`, wanted)).ActivityID != "", true)
	return ""
}
