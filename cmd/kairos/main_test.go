package main

import (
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
