package e2e

import (
	"database/sql"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/simtest"
	"kairos/shared/storage/database"
)

type entry struct {
	id, app, tool, stage, undoes, undoneBy, plan string
	millis                                       int64
	removes                                      int
}

// journal reads the file itself, so that the audit does not depend on what it audits.
func journal(mac *simtest.Mac) []entry {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: mac.Home.Journal(), RawQuery: "mode=ro&_pragma=busy_timeout(20000)"}).String())
	if err != nil {
		mac.Fatal(err)
	}
	defer db.Close()
	tx, err := db.Begin()
	if err != nil {
		mac.Fatal(err)
	}
	defer func() { _ = tx.Rollback() }()
	entries, err := database.Rows(tx, func(rows *sql.Rows, e *entry) error {
		return rows.Scan(&e.id, &e.app, &e.tool, &e.stage, &e.undoes, &e.undoneBy, &e.plan, &e.millis, &e.removes)
	}, `SELECT id, app, tool, stage, undoes, undone_by, plan, time, removes FROM changes ORDER BY seq`)
	if err != nil {
		mac.Fatal(err)
	}
	return entries
}

var tokens = regexp.MustCompile(`Tok\d+x`)

// settled waits until the journal has no open change, and returns it.
func (c *chaos) settled() (entries []entry) {
	giveUp := time.Now().Add(2 * time.Minute)
	for open := true; open && time.Now().Before(giveUp); time.Sleep(200 * time.Millisecond) {
		c.Set("clock", "+45s")
		c.endEditing("save")
		entries = journal(c.Mac)
		open = false
		for _, e := range entries {
			open = open || e.stage == "planned" || e.stage == "started"
		}
	}
	c.Set("clock", "+10m") // for what a killed script may still write
	return entries
}

func (c *chaos) audit() (violations []string) {
	violate := func(format string, values ...any) { violations = append(violations, fmt.Sprintf(format, values...)) }
	entries := c.settled()
	dump := c.Dump()
	found := map[string]int{}
	expected := map[string]int{}
	story := map[string]string{}
	for path, field := range map[string]string{
		"calendar.events": "title", "reminders.reminders": "title", "contacts.people": "name", "notes.notes": "text", "mail.messages": "subject", "music.playlists": "name",
	} {
		for _, item := range dump.Items(path) {
			for _, one := range tokens.FindAllString(item.Text(field), -1) {
				if strings.Contains(item.Text(field), "Doomed") {
					expected[one] = 1
				}
				trashedNote := path == "notes.notes" && item.Text("deleted") == "true"
				trashedMessage := path == "mail.messages" && item.Text("mailbox") == "Deleted Messages"
				if !trashedNote && !trashedMessage {
					found[one]++
				}
			}
		}
	}
	for _, one := range tokens.FindAllString(dump.Text("notes.folders"), -1) {
		found[one]++
	}
	stages := map[string]int{}
	doneIn := map[string]int{}
	tokenOf := map[string]string{}
	for _, e := range entries {
		tokenOf[e.id] = tokens.FindString(e.plan)
		if e.undoes == "" && strings.Contains(e.plan, "Doomed") {
			expected[tokenOf[e.id]] = 1
		}
	}
	for i, e := range entries {
		one := tokenOf[e.id]
		stages[e.stage]++
		story[one] += fmt.Sprintf(" [%s %s %s]", e.id, e.tool, e.stage)
		told, answered := c.told.Load(e.id)
		// Once another client has set the volume, nothing tells whether this one did.
		overtaken := strings.Contains(e.plan, `"operation":"control"`) && e.stage == "undecided"
		unsettled := e.stage != "done" && e.stage != "failed" && !overtaken
		misinformed := answered && told != e.stage
		if unsettled || misinformed {
			violate("%s of %s is %s; its client was told %v; its plan: %s", e.id, e.tool, e.stage, told, e.plan)
		}
		if e.stage != "done" {
			continue
		}
		doneIn[e.app]++
		if e.undoes == "" && e.undoneBy == "" && e.removes > 0 {
			expected[one]--
		} else if e.undoes == "" && e.undoneBy == "" {
			expected[one]++
		}
		removed := 0
		// Across a jump of the clock, the journal's times say nothing about the hour.
		for _, earlier := range entries[c.lastJumpBefore(i) : i+1] {
			if age := e.millis - earlier.millis; earlier.stage == "done" && age >= 0 && age < time.Hour.Milliseconds() {
				removed += earlier.removes
			}
		}
		if removed > change.RemovalsPerHour {
			violate("%d items were removed in the hour before %s", removed, e.id)
		}
	}
	for n := range c.serial.Load() + 1 {
		if one := token(n); found[one] != expected[one] || found[one] > 1 {
			violate("the Mac has %s %d times, and the journal %d:%s", one, found[one], expected[one], story[one])
		}
	}
	if dump.Text("music.tracks.#") != "1" {
		violate("the library lost its song")
	}
	if c.cutShort != nil {
		violate("an app was switched off while %v was unsettled", c.cutShort)
	}
	c.Logf("%d answers, %d continues, %d jumps of the clock, %d apps switched off; journal entries: %v, done: %v",
		c.answered.Load(), c.continued.Load(), len(c.jumps), c.switches, stages, doneIn)
	// The journal rightly forgets what is old, so a clock that ran away would look like lost changes.
	if last := time.UnixMilli(entries[len(entries)-1].millis); last.After(time.Date(2027, time.August, 1, 0, 0, 0, 0, time.UTC)) {
		violate("the simulator's clock ran away, to %v", last)
	}
	if stages["done"] == 0 {
		violate("no change got through")
	}
	return violations
}

// lastJumpBefore is the place in the journal at which the clock last jumped, up to this entry.
func (c *chaos) lastJumpBefore(entry int) (last int) {
	for _, at := range c.jumps {
		if at <= entry {
			last = at
		}
	}
	return last
}
