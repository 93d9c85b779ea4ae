package e2e

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"kairos/cmd/kairos/internal/client"
	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/simtest"
)

// fillDisk lets an agent write no file beyond its first page, until the returned function is called.
func fillDisk(mac *simtest.Mac, agent string) (free func()) { return limitFiles(mac, agent, 4096) }

func limitFiles(mac *simtest.Mac, agent string, most uint64) (free func()) {
	limit := func(bytes uint64) {
		if err := unix.Prlimit(mac.PID(agent), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
			mac.Fatal(err)
		}
	}
	limit(most)
	return func() { limit(unix.RLIM_INFINITY) }
}

func TestAFullDiskRefusesWritesAndLosesNothing(t *testing.T) {
	t.Parallel()
	library := func(plays string) simtest.Files {
		return simtest.Files{"music/library.json": `[{"id":"A","name":"Tide","plays":` + plays + `}]`, "calendars/iCloud/Home.ics": simtest.Events()}
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,music", Files: library("1")})
	claude := mac.Client()
	create := args{"title": "Dentist", "start": "today"}
	earlier := claude.Call("calendar_create", create)
	mac.Kairos("music-log", "snapshot", "--force")
	mac.Add(library("3"))

	freeJournal := fillDisk(mac, "journal")
	freeLog := fillDisk(mac, "music-log")
	claude.Fail(fault.Unavailable, "calendar_create", create).Mentions("message", "disk may be full")
	claude.Call("calendar_read", nil).Want("count", 1)
	claude.Call("kairos_activity", nil).Want("total", 1)
	if out, status := mac.Try("music-log", "snapshot", "--force"); status != fault.Unavailable.ExitStatus() {
		t.Errorf("a snapshot gives %d: %s", status, out)
	}
	claude.Call("kairos_health", nil).Want("ok", false).Get("checks").Where("check", "journal").Mentions("detail", "disk may be full").Mentions("fix", "Free some")
	freeJournal()
	freeLog()
	claude.Undo(earlier)
	simtest.Parse(t, mac.Kairos("music-log", "snapshot", "--force", "--json")).Want("plays", 2)
}

// onAFullDisk runs a command that can write no byte to a file.
func onAFullDisk(mac *simtest.Mac, command string) string {
	out, _ := mac.Command("sh", "-c", `ulimit -f 0; exec "$0" `+command, mac.Home.Binary("kairos")).CombinedOutput()
	return string(out)
}

func TestPausingWorksOnADiskThatTakesNothing(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar"})
	claude := mac.Client()
	report := simtest.Parse(t, onAFullDisk(mac, "health --json")).Want("ok", false)
	report.Get("checks").Where("check", "disk").Mentions("detail", "full").Mentions("fix", "Free some disk space")

	for _, command := range []string{"%s", "connection %s claude"} {
		onAFullDisk(mac, fmt.Sprintf(command, "pause"))
		mac.Kairos("restart", "front")
		claude.Fail(fault.NotAllowed, "calendar_read", nil).Mentions("message", "paused")
		onAFullDisk(mac, fmt.Sprintf(command, "resume"))
		claude.Call("calendar_read", nil)
	}

	// A link to nowhere stands in for a read-only disk, on which not even an empty file can be made.
	if err := os.Symlink("missing/mark", mac.Home.Data("run", "paused-")); err != nil {
		t.Fatal(err)
	}
	before := mac.ReadFile(mac.Home.Connections())
	free := limitFiles(mac, "front", 0)
	if out := onAFullDisk(mac, "pause"); !strings.Contains(out, "is paused") || !strings.Contains(out, "restarting") {
		t.Errorf("pause says: %s", out)
	}
	claude.Fail(fault.NotAllowed, "calendar_read", nil).Mentions("message", "paused")
	free()
	mac.Eventually("the pause is saved", func() bool { return mac.ReadFile(mac.Home.Connections()) != before })
	mac.Kairos("restart", "front")
	claude.Fail(fault.NotAllowed, "calendar_read", nil)
	mac.Kairos("resume")
	claude.Call("calendar_read", nil)
}

func TestAnHoursSleepAndAChangeOfZone(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,contacts", Now: "2027-03-09T23:00:00+01:00", Files: simtest.Files{"calendars/iCloud/Home.ics": simtest.Events()}})
	claude := mac.Client()
	created := claude.Call("calendar_create", args{"title": "Call", "start": "today 23:30"})
	move := args{"id": created.Text("created.id"), "start": "tomorrow 09:00"}
	preview := claude.Call("calendar_update", move)
	claude.Call("contacts_search", nil).Want("total", 0)

	mac.Add(simtest.Files{"contacts/a.vcf": simtest.Card("Ada", "Berg")})
	mac.Set("clock", "+1h")
	mac.Set("zone", "Asia/Tokyo")
	claude.Call("calendar_update", simtest.Confirmed(move, preview)).Want("changed", false).Mentions("changes.0.to", "2027-03-11 09:00")
	claude.Call("contacts_search", nil).Want("total", 1)
	claude.Call("calendar_read", args{"date": "today"}).Want("time_zone", "Asia/Tokyo", "events.0.start", "Wed 2027-03-10 07:30")
	claude.Call("kairos_activity", nil).Mentions("changes.0.time", "Wed 2027-03-10 07:0")
	claude.Undo(created)
}

func TestALongRunLeaksNothing(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Generate: "demo"})
	claude := mac.Client()
	terminal := client.New(mac.Home, "terminal")
	defer terminal.Close()
	work := func(rounds int) {
		for range rounds {
			for range 20 {
				claude.Call("contacts_search", nil)
				claude.Fail(fault.InvalidInput, "calendar_create", nil)
			}
			claude.Call("kairos_day", nil)
			claude.Undo(claude.Call("reminders_create", args{"title": "Again"}))
			mac.Kairos("call", "kairos_search", `{"query":"ines"}`)
			mac.Set("clock", "+6m")
		}
	}
	type use struct{ goroutines, descriptors, heapMB int }
	measure := func() map[string]use {
		reports, err := client.Ask(context.Background(), terminal, front.Status, front.StatusRequest{Agents: launchd.Names(launchd.Agents(access.Apps))})
		if err != nil {
			t.Fatal(err)
		}
		all := map[string]use{}
		for _, report := range reports {
			descriptors, _ := os.ReadDir("/proc/" + strconv.Itoa(report.Presence.PID) + "/fd")
			all[report.Name] = use{report.Presence.Goroutines, len(descriptors), int(report.Presence.HeapBytes >> 20)}
		}
		return all
	}
	work(2)
	before := measure()
	work(max(12, *kills/10))
	mac.Eventually("every agent is back where it was", func() bool {
		for name, now := range measure() {
			if was := before[name]; now.goroutines > was.goroutines+5 || now.descriptors > was.descriptors+3 || now.heapMB > was.heapMB+6 {
				t.Logf("%s went from %+v to %+v", name, was, now)
				return false
			}
		}
		return true
	})
}
