package calendar

import (
	"strings"
	"testing"
	"time"
)

// An id always keeps its series, and an occurrence's id is accepted back.
func FuzzID(f *testing.F) {
	for _, seed := range []string{"A:b@c", "A/RID=1~20270309T180000Z", "a~b~20271031T023000", "~20270309T180000", "a~99999999T999999Z"} {
		f.Add(seed)
	}
	berlin, _ := time.LoadLocation("Europe/Berlin")
	f.Fuzz(func(t *testing.T, id string) {
		parsed := parseID(id, berlin)
		if !strings.HasPrefix(id, parsed.ID) {
			t.Fatalf("%q names the series %q", id, parsed.ID)
		}
		if parsed.Occurrence <= 0 || parsed.Occurrence > 250e9 {
			return
		}
		printed := event{ID: parsed.ID, Occurrence: parsed.Occurrence, fields: fields{When: when{Zone: "UTC"}}}.publicID(berlin)
		if again := parseID(printed, berlin); again != parsed {
			t.Errorf("%q is %v, prints as %q, and is then %v", id, parsed, printed, again)
		}
	})
}
