package notes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kairos/shared/simtest"
	"kairos/shared/text/rawjson"
)

func TestASearchNamesFilesThatItCoversInPart(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"long.txt":    "Boiler " + strings.Repeat("and so on ", 30_000),
		"scanned.pdf": simtest.PDF(slices.Repeat([]string{"scan:Boiler"}, 21)...),
	} {
		t.Run(name, func(t *testing.T) {
			settings := fmt.Sprintf(`{"notes":{"iCloud/Notes/a.md":{"attachments":[{"name":%q,"content":%s}]}}}`, name, rawjson.Of(content))
			_, claude := start(t, simtest.Setup{Files: world(settings, "Notes/a", "Flat")})
			claude.Call("notes_search", args{"query": "boiler", "fresh": true}).Want("total", 1).Mentions("not_searched", "very long or scanned (1)")
		})
	}
}
