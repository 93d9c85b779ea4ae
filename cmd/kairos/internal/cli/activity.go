package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/api/change"
	"kairos/shared/api/front"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

type activityCmd struct {
	Since      string `placeholder:"DATE" help:"Default: 7 days back."`
	Until      string `placeholder:"DATE"`
	Connection string `placeholder:"NAME" help:"Only this connection's."`
	App        string `placeholder:"APP" help:"Only this app's."`
	Limit      int    `default:"500" help:"The most to show; the newest win."`
	Steps      bool   `help:"Show each step of a plan in a row of its own."`
	Follow     bool   `short:"f" help:"Go on showing what happens. With --json, one entry on each line."`
	asJSON
}

func (activityCmd) Help() string {
	return "Examples:\n\n\tkairos activity --since yesterday --app mail\n\tkairos activity --connection cursor --follow"
}

func history(s session, terminal *client.Client, filter change.Filter) (entries []result.ActivityEntry, listing change.Listing, err error) {
	listing, err = client.Ask(s, terminal, front.History, filter)
	zone := clock.Now().Location()
	entries = []result.ActivityEntry{}
	for _, entry := range listing.Entries {
		entries = append(entries, result.ActivityEntryOf(entry, zone))
	}
	return entries, listing, err
}

func (c activityCmd) Run(s session) error {
	now := clock.Now()
	span, err := dates.ParseRange(c.Since, c.Until, now)
	if err != nil {
		return err
	}
	if span.Since.IsZero() {
		span.Since = dates.DayStart(cmp.Or(span.Until, now), -7)
	}
	filter := change.Filter{Since: span.Since, Until: span.Until, Connection: strings.ToLower(c.Connection), Limit: max(1, c.Limit)}
	if strings.EqualFold(c.App, tool.Own) {
		filter.App = tool.Own
	} else if c.App != "" {
		if filter.App, err = appNamed(c.App); err != nil {
			return err
		}
	}
	terminal := s.terminal()
	defer terminal.Close()
	entries, listing, err := history(s, terminal, filter)
	if err != nil {
		return err
	}
	total := listing.Total
	// A removed connection keeps its history, so the name is checked only when there is none.
	if total == 0 && c.Connection != "" {
		if _, err := loadConnection(s, c.Connection); err != nil {
			return err
		}
	}
	if c.Follow {
		return c.follow(s, terminal, filter, entries)
	}
	c.print(struct {
		Total    int                    `json:"total"`
		Changes  []result.ActivityEntry `json:"changes"`
		SelfTest int                    `json:"self_test,omitempty"`
	}{total, entries, listing.SelfTest}, func() {
		day := ""
		rows := entries
		if !c.Steps {
			rows = nil
			for _, row := range change.Fold(listing.Entries) {
				rows = append(rows, result.ActivityEntryOf(row.Whole(), now.Location()))
			}
		}
		for _, row := range slices.Backward(rows) {
			printEntry(row, &day)
		}
		if total == 0 {
			screen.Println("No changes and no refusals.")
		} else if total > len(entries) {
			screen.Printf("These are the newest %d of %d; --limit shows more.\n", len(entries), total)
		}
		if listing.SelfTest > 0 {
			screen.Printf("The self-test's %d changes are left out; --connection %s shows them.\n", listing.SelfTest, access.TestConnection)
		}
	})
	return nil
}

// follow shows an entry again when its status changes, and outlasts a restart of the agents.
func (c activityCmd) follow(s session, terminal *client.Client, filter change.Filter, entries []result.ActivityEntry) (err error) {
	shown := map[string]change.Status{}
	day := ""
	for err == nil || fault.Is(err, fault.Unavailable, fault.Timeout) {
		for _, entry := range slices.Backward(entries) {
			if shown[entry.ID] != entry.Status {
				shown[entry.ID] = entry.Status
				c.printFollowed(entry, &day)
			}
		}
		time.Sleep(500 * time.Millisecond)
		entries, _, err = history(s, terminal, filter)
	}
	return err
}

// printFollowed keeps JSON on one line, on a terminal too.
func (c activityCmd) printFollowed(entry result.ActivityEntry, lastDay *string) {
	if c.JSON {
		fmt.Printf("%s\n", rawjson.Of(entry))
	} else {
		printEntry(entry, lastDay)
	}
}

// printEntry starts with the day, if it is another than the last.
func printEntry(e result.ActivityEntry, lastDay *string) {
	day := dayOf(e.Time)
	if day != *lastDay {
		*lastDay = day
		screen.Println(day)
	}
	status := string(e.Status)
	what := e.Summary
	id := e.ID
	if e.UndoneBy != "" {
		status = "undone"
	}
	if e.Status == change.StatusRefused {
		what = e.Action + " " + e.Summary
		id = ""
	}
	if e.Mistyped {
		status = "invalid"
	}
	if e.Client != "" && e.Client != clientconfig.DesktopsName && e.Client != e.Connection {
		what += " (through " + e.Client + ")"
	}
	if e.Remote {
		what += " (remote)"
	}
	if e.FromOthers {
		what += " (holds others' text)"
	}
	if e.PlanID != "" {
		what += " (plan " + e.PlanID + ")"
	}
	if e.Reason != "" {
		what = strings.TrimSpace(what) + ": " + e.Reason
	}
	screen.PrintTable([][]string{{"", e.Time[len(day)+1:], fmt.Sprintf("%-8s %-7s %-12s", e.Connection, status, id), safetext.Line(what, 600)}})
}
