package views_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/cmd/kairos/internal/views"
	"kairos/shared/simtest"
)

func startMac(t *testing.T, apps string) *simtest.Mac {
	return simtest.Start(t, simtest.Setup{Apps: apps, Now: "2027-03-09T08:15:00+01:00", Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("a|Standup|20270309T090000", "b|Dentist|20270309T093000", "c|Night train|20270309T233000",
			"e|Offsite|20270311T100000|ORGANIZER;CN=Bo:mailto:bo@example.net|ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:me@example.com"),
		"reminders/iCloud/Tasks.ics": simtest.Reminders("d|Water the plants|20270309T120000"),
		"contacts/all.vcf":           simtest.Card("Ines", "Carvalho", "BDAY:1995-03-09"),
		"mail/iCloud/INBOX/keys.eml": simtest.Message("keys", "bo@example.net", "Keys", "9 Mar 2027 07:00 +0100", "Under the mat."),
	}})
}

// harderDays has a full June, a crowded 4 May, a night in which the clocks change, and much unread mail.
func harderDays() simtest.Files {
	files := simtest.Files{"notes/iCloud/Notes/lease.md": "Lease", "reminders/iCloud/Old.ics": simtest.Reminders("p|Renew the pass|20260312T090000")}
	var events []string
	for hour := 8; hour <= 16; hour++ {
		events = append(events, fmt.Sprintf("w%d|Client %[1]d|20270601T%02[1]d0000|RRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;COUNT=22", hour))
	}
	for i := range 6 {
		events = append(events, fmt.Sprintf("x%d|Interview %[1]d|20270504T10%[1]d000", i))
	}
	files["calendars/iCloud/Work.ics"] = simtest.Events(events...)
	files["calendars/iCloud/Night.ics"] = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:n\nSUMMARY:Night watch\nDTSTART:20271031T003000Z\nDTEND:20271031T011500Z\nEND:VEVENT\nEND:VCALENDAR\n"
	for i := range 13 {
		files[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = simtest.Message(fmt.Sprint("m", i), "cy@example.net", fmt.Sprint("Question ", i), "8 Mar 2027 07:00 +0100", "Well?")
	}
	return files
}

// KAIROS_SCREENSHOTS names a folder for a picture of each state.
func TestTheViewsInABrowser(t *testing.T) {
	t.Parallel()
	node := simtest.Node(t, 20)
	chromium := simtest.Chromium(t)
	mac := startMac(t, "all")
	mac.Add(harderDays())
	script := filepath.Join(simtest.Root(), ".ci/views/test.mjs")
	cmd := mac.Command(node, script, chromium, mac.Home.Binary("kairos"), filepath.Join(mac.Bin, "kairos-sim"), mac.Dir, os.Getenv("KAIROS_SCREENSHOTS"))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// offered counts the tools that name a view, and the resources, for a client with these capabilities.
func offered(t *testing.T, mac *simtest.Mac, capabilities *mcp.ClientCapabilities) (tools, resources int) {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{Capabilities: capabilities})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: mac.Command("kairos", "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if tool.Meta["ui"] != nil {
			tools++
		}
	}
	for resource, err := range session.Resources(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		page, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI})
		if err != nil || page.Contents[0].MIMEType != views.MediaType || !strings.Contains(page.Contents[0].Text, "host.start(") {
			t.Errorf("%s is no view: %v", resource.URI, err)
		}
		resources++
	}
	return tools, resources
}

func TestWhoGetsViews(t *testing.T) {
	t.Parallel()
	mac := startMac(t, "calendar")
	settings := mac.ReadFile(mac.Home.Settings())
	withApps := &mcp.ClientCapabilities{}
	withApps.AddExtension(views.Extension, nil)
	for _, c := range []struct {
		name             string
		capabilities     *mcp.ClientCapabilities
		setting          string
		tools, resources int
	}{
		{"a client that announces MCP Apps", withApps, "", 2, 3},
		{"no other client", &mcp.ClientCapabilities{}, "", 0, 0},
		{"nobody once they are off", withApps, "\nviews = false\n", 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			mac.WriteFile(mac.Home.Settings(), settings+c.setting)
			if tools, resources := offered(t, mac, c.capabilities); tools != c.tools || resources != c.resources {
				t.Errorf("%d tools and %d resources have views, want %d and %d", tools, resources, c.tools, c.resources)
			}
		})
	}
}
