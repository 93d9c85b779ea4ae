package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/shared/simtest"
)

type args = simtest.Args

var choirWorld = simtest.Files{"calendars/iCloud/Home.ics": simtest.Events("choir|Choir|20270309T180000")}

var choirDay = args{"date": "2027-03-09"}

func startChoir(t *testing.T, flags ...string) *simtest.Mac {
	t.Helper()
	t.Parallel()
	return simtest.Start(t, simtest.Setup{Apps: "calendar", Files: choirWorld, Flags: flags})
}

func claudeConfig(mac *simtest.Mac) string { return mac.Home.Join(clientconfig.Known[0].File) }

// asClaudeWould starts the command that stands in Claude's configuration.
func asClaudeWould(mac *simtest.Mac) *simtest.Client {
	mac.Helper()
	entry := simtest.Parse(mac, mac.ReadFile(claudeConfig(mac))).Get("mcpServers.kairos")
	return mac.Launch(nil, entry.Text("command"), strings.Split(entry.Text("args"), "|")...)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestPublicCalendarsGiveTheirExpectedEvents(t *testing.T) {
	t.Parallel()
	var samples []struct {
		File, Zone, Since, Until string
		Events                   []struct{ Start, Title string }
	}
	data, err := os.ReadFile(simtest.Reference(t, "samples/calendars/expected.json"))
	must(t, err)
	must(t, json.Unmarshal(data, &samples))
	for _, sample := range samples {
		t.Run(sample.File, func(t *testing.T) {
			ics, err := os.ReadFile(simtest.Reference(t, "samples/calendars/"+sample.File))
			must(t, err)
			mac := simtest.Boot(t, simtest.Setup{Zone: sample.Zone, Files: simtest.Files{"calendars/iCloud/" + sample.File: string(ics)}})
			if out, err := mac.Command(mac.Download(), "--apps", "calendar").CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			claude := asClaudeWould(mac)
			want := map[[2]string]int{}
			for _, event := range sample.Events {
				want[[2]string{event.Start, event.Title}]++
			}
			for query := (args{"since": sample.Since, "until": sample.Until, "limit": 1000}); query["cursor"] != ""; {
				part := claude.Call("calendar_read", query)
				for _, event := range part.Items("events") {
					if start := event.Text("start")[len("Tue "):]; start >= sample.Since {
						want[[2]string{start, strings.TrimSpace(event.Text("title"))}]--
					}
				}
				query["cursor"] = part.Text("paging.cursor")
			}
			for event, missing := range want {
				if missing != 0 {
					t.Errorf("%v: %d too few", event, missing)
				}
			}
		})
	}
}
