package musiclog_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"kairos/shared/simtest"
)

type args = simtest.Args

func libraryOf(tracks, plays int, last string) simtest.Files {
	var all []string
	for i := range tracks {
		all = append(all, fmt.Sprintf(`{"id":"%016X","name":"Tide %d","artist":"Low Sun","album":"Coast","duration_s":20,"plays":%d,"last_played":%q}`, i, i, plays, last))
	}
	return simtest.Files{"music/library.json": "[" + strings.Join(all, ",") + "]"}
}

func TestSnapshotsSurviveKillsAndALibraryThatIsLoading(t *testing.T) {
	t.Parallel()
	const tracks = 400
	mac := simtest.Start(t, simtest.Setup{Apps: "music", Now: "2027-03-09T10:05:00+01:00", Files: libraryOf(tracks, 5, "2027-03-01T10:00:00Z")})
	claude := mac.Client()
	t.Run("until it is switched on, it has no file", func(t *testing.T) {
		claude.For(t).Call("kairos_day", nil)
		claude.For(t).Call("kairos_health", nil).Get("checks").Where("check", "play log").Want("status", "skipped")
		if _, err := os.Stat(mac.Home.Data("music")); err == nil {
			t.Error("its folder was made")
		}
	})
	mac.Kairos("install", "--yes", "--music-log", "on")
	mac.Kairos("restart", "music-log")
	mac.Eventually("the first snapshot is taken", func() bool { return claude.Try("music_history_status", nil).Int("snapshots") == 1 })
	simtest.Parse(t, mac.Kairos("music-log", "snapshot", "--json")).Want("taken", false)

	const rounds = 4
	for round := 1; round <= rounds; round++ {
		mac.Set("clock", "+1h")
		mac.Add(libraryOf(tracks, 5+round, fmt.Sprintf("2027-03-09T%d:50:00+01:00", 9+round)))
		processes, snapshot := mac.Stats().Processes, mac.Command("kairos", "music-log", "snapshot", "--force")
		if err := snapshot.Start(); err != nil {
			t.Fatal(err)
		}
		mac.Eventually("the library is being read", func() bool { return mac.Stats().Processes > processes })
		time.Sleep(time.Duration(round-1) * 15 * time.Millisecond)
		mac.Signal("music-log", syscall.SIGKILL)
		_ = snapshot.Wait()
		mac.Eventually("the plays are logged", func() bool { return claude.Try("music_history_status", nil).Int("plays_logged") >= round*tracks })
	}
	mac.Kairos("music-log", "snapshot", "--force")
	claude.Call("music_history_top", args{"group_by": "artist"}).Want("total_plays", rounds*tracks, "items.*.name", "Low Sun", "coverage.complete", false)
	claude.Call("music_history_timeline", args{"since": "yesterday", "query": "tide 399"}).Want("periods.*.plays", fmt.Sprint("|", rounds))
	if chart := mac.Kairos("music-log", "status"); !strings.Contains(chart, "Tue 2027-03-09 1600 ████") || !strings.Contains(chart, "not logged") {
		t.Errorf("the chart is\n%s", chart)
	}
	if strings.Contains(mac.Kairos("logs", "-n", "999"), "Tide") {
		t.Error("a log holds a song's name")
	}

	for _, c := range [][2]string{{"0", "false"}, {"50", "false"}, {"60", "false"}, {"60", "true"}, {"100", "true"}} {
		mac.Set("music.loaded", c[0])
		simtest.Parse(t, mac.Kairos("music-log", "snapshot", "--force", "--json")).Want("taken", c[1], "plays", 0)
	}
	mac.Set("running.music", "false")
	mac.Set("clock", "+40h")
	mac.Kairos("music-log", "snapshot", "--force")
	claude.Call("kairos_health", nil).Get("checks").Where("check", "play log").Want("status", "warning").Mentions("fix", "Open Music")
	mac.Dump().Want("music.running", false)
	mac.Set("running.music", "true")
	mac.Kairos("music-log", "snapshot", "--force")
	claude.Call("music_history_top", nil).Want("coverage.gaps.#", 1)

	t.Run("a log that is deleted while in use starts anew, with a baseline", func(t *testing.T) {
		if err := os.Remove(mac.Home.Data("music", "playlog.db")); err != nil {
			t.Fatal(err)
		}
		simtest.Parse(t, mac.Kairos("music-log", "snapshot", "--force", "--json")).Mentions("message", "Baseline")
		mac.Kairos("restart", "music-log")
		claude.For(t).Call("music_history_status", nil).Want("snapshots", 1, "plays_logged", 0)
	})
}

func TestTheHistoryOfKairosForNodeIsImportedOnce(t *testing.T) {
	t.Parallel()
	mac := simtest.Boot(t, simtest.Setup{Now: "2027-03-09T10:05:00+01:00", Files: libraryOf(1, 9, "2027-03-09T09:00:00+01:00")})
	const id = `"0000000000000000"`
	mac.WriteFile(mac.Home.Data("music/catalog.json"), `{"v":1,"tracks":{`+id+`:{"name":"Tide 0","artist":"Low Sun","duration_s":20,"aliases":[{"name":"Ebb"}],"removed_at":null}}}`)
	mac.WriteFile(mac.Home.Data("music/snapshots-2027.jsonl"), `{"v":1,"t":"2027-03-01T10:00:00Z","kind":"baseline","counts":{`+id+`:4},"last":{`+id+`:null}}`+"\r\n"+
		`{"v":1,"t":"2027-03-01T11:0`+"\n\n"+`{"v":1,"t":"2027-03-02T10:00:00Z","kind":"delta","counts":{`+id+`:7,"NEW":6},"last":{`+id+`:"2027-03-01T23:30:00Z","NEW":"2027-03-02T09:00:00Z"}}`)
	mac.Kairos("install", "--apps", "music")
	claude := mac.Client()
	claude.Call("music_history_timeline", args{"since": "2027-02-28", "until": "2027-03-03"}).Want("periods.*.plays", "|0|9|").Mentions("note", "is off")
	claude.Call("music_history_top", args{"since": "2027-03-02", "until": "2027-03-02"}).Want("coverage.complete", false, "coverage.gaps.#", 1)
	mac.Kairos("restart")
	mac.Kairos("music-log", "snapshot", "--force") // half the library is gone, so it takes two
	mac.Kairos("music-log", "snapshot", "--force")
	claude.Call("music_history_status", nil).Want("snapshots", 3, "damaged_lines", 1, "plays_logged", 11)
	claude.Call("music_history_top", args{"query": "ebb"}).Want("items.0.name", "Tide 0", "items.0.plays", 5)
}

func TestASnapshotOfTheLargeLibraryTakes20SimulatedSeconds(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{NoBackground: true, Apps: "music", Generate: "large"})
	mac.Within("play log: a snapshot", 20*time.Second, func() {
		simtest.Parse(t, mac.Kairos("music-log", "snapshot", "--force", "--json")).Want("tracks", 20_000)
	})
}

func TestASnapshotWaitsWhileMusicIsInFront(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{
		Apps: "music", Now: "2027-03-09T10:05:00+01:00", Flags: []string{"--music-log", "on"}, Files: libraryOf(3, 5, "2027-03-01T10:00:00Z"),
	})
	claude := mac.Client()
	snapshots := func() int { return claude.Try("music_history_status", nil).Int("snapshots") }
	mac.Eventually("the first snapshot is taken", func() bool { return snapshots() == 1 })
	mac.Kairos("install", "--yes", "--background", "off")
	mac.Set("frontmost.music", "true")
	mac.Set("clock", "+1h")
	processes := mac.Stats().Processes
	mac.Kairos("restart", "music-log")
	mac.Eventually("a snapshot is tried", func() bool { return mac.Stats().Processes > processes })
	t.Run("one that the user asks for does not", func(t *testing.T) {
		simtest.Parse(t, mac.Kairos("music-log", "snapshot", "--json")).Want("taken", true)
	})
	t.Run("nor one that is three hours late", func(t *testing.T) {
		mac.Set("clock", "+3h")
		mac.Kairos("restart", "music-log")
		mac.Eventually("it is taken", func() bool { return snapshots() == 3 })
	})
}
