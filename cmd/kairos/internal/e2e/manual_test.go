package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

var manualWorld = simtest.Files{
	"calendars/iCloud/Home.ics":  simtest.Events("old|Dentist|20260915T083000", "new|Dentist|20270316T083000|LOCATION:Elm Street 4"),
	"reminders/iCloud/Tasks.ics": simtest.Reminders("books|Return the library books|20270305T170000", "bins|Put the bins out|20270310T200000"),
	"contacts/a.vcf":             simtest.Card("Jürgen", "Müller", "TEL;TYPE=CELL:+49 30 5550100"),
	"notes/iCloud/Notes/Flat.md": "# Flat\n\nWi-Fi: lantern-42\n\nThe door of the cellar sticks.\n",
	"mail/Home/INBOX/1.eml":      simtest.Message("keys", "Ines Carvalho <ines@example.org>", "Your stay", "12 Nov 2026 10:00 +0100", "The code for the front door is 4711."),
	"world.json":                 `{"notes":{"notes":{"iCloud/Notes/Flat.md":{"created":"2026-10-03T16:00:00Z","modified":"2027-02-20T09:30:00Z"}}}}`,
	"music/library.json":         `[{"id":"A1","name":"Tide","artist":"Low Sun","album":"Shore","plays":42},{"id":"B2","name":"Ember","artist":"Kiln","plays":7}]`,
}

// example is a command in a console block, and what it prints.
var example = regexp.MustCompile("(?s)```console\n\\$ kairos ([^\n]+)\n(.*?)```")

var (
	argument = regexp.MustCompile(`'([^']*)'|\S+`)
	space    = regexp.MustCompile(`\s+`)
)

// printedAs matches what a page shows, in any layout. There, … stands for any text within a string.
func printedAs(shown string) *regexp.Regexp {
	pattern := regexp.QuoteMeta(space.ReplaceAllString(shown, ""))
	return regexp.MustCompile("^" + strings.ReplaceAll(pattern, "…", `[^"]*`) + "$")
}

func TestTheManualsExamplesAreReal(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Files: manualWorld, Now: "2027-03-09T09:00:00+01:00", SlowClock: true})
	mac.Client().Call("kairos_search", args{"query": "anything"})
	const root = "../../../../"
	pages, _ := filepath.Glob(root + "docs/apps/*.md")
	for _, page := range append(pages, root+"README.md", root+"docs/search.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			found := example.FindStringSubmatch(string(text))
			if err != nil || found == nil {
				t.Fatalf("the page has no example (%v)", err)
			}
			var command []string
			for _, word := range argument.FindAllString(found[1], -1) {
				command = append(command, strings.Trim(word, "'"))
			}
			if printed := mac.Kairos(command...); !printedAs(found[2]).MatchString(space.ReplaceAllString(printed, "")) {
				t.Errorf("kairos %s prints\n%s", found[1], printed)
			}
		})
	}
}
