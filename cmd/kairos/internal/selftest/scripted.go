package selftest

import (
	"encoding/json"
	"fmt"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
)

// read is a call of a tool that only reads.
type read struct{ tool, arguments string }

// anyRead is the one field that the results of all apps' reads share.
type anyRead struct {
	Incomplete []tool.Gap `json:"incomplete"`
}

// reads is a check that these calls succeed. It reports nothing of their results, which hold the user's items.
func (t *test) reads(name string, calls ...read) bool {
	return t.check(name, func() string {
		var partial []string
		for _, call := range calls {
			raw := t.call(call.tool, "%s", json.RawMessage(call.arguments))
			if t.app == "music" && !as[result.MusicStatus](raw).Running {
				panic(stop{Skipped, access.Title(t.app) + " is closed. Open it and run the test again."})
			}
			if gaps := as[anyRead](raw).Incomplete; len(gaps) > 0 {
				partial = append(partial, fmt.Sprintf("%s left %d parts out.", call.tool, len(gaps)))
			}
		}
		return strings.Join(partial, " ")
	})
}

func (t *test) contacts() {
	t.check("how it launches, stores birthdays, and its prices", func() string { return t.observe("app", "") })
	t.reads("read the cards' columns and birthdays", read{"contacts_search", `{"limit":1}`}, read{"contacts_birthdays", `{"limit":1}`})
	t.skip("birthdays fall on the right day", "Only you can tell: compare `kairos call contacts_birthdays` with Contacts.")
}

func (t *test) music() {
	t.check("its prices", func() string { return t.observe("app", "") })
	t.reads("read the player, the library and the playlists", read{"music_now", `{}`}, read{"music_top", `{"limit":1}`}, read{"music_playlists", `{"limit":1}`})
}
