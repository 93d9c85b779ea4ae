package main_test

import (
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

// Other tests reach a Mac through the light program. These use the one that people run.
func TestCommands(t *testing.T) {
	t.Parallel()
	mac := simtest.Boot(t, simtest.Setup{Now: "2027-03-09T09:00:30Z", SlowClock: true})
	run := func(t *testing.T, args ...string) string {
		t.Helper()
		out, err := mac.Command("kairos-sim", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}

	t.Run("set and wait move the clock", func(t *testing.T) {
		run(t, "set", mac.Dir, "clock", "-1h")
		run(t, "wait", mac.Dir, "15m")
		if shown := mac.Script("new Date().toISOString()"); !strings.HasPrefix(shown, "2027-03-09T08:15") {
			t.Errorf("it is %s", shown)
		}
		simtest.Parse(t, run(t, "stats", mac.Dir)).Want("processes", 1)
	})
	t.Run("a packed world is the same as a loose one", func(t *testing.T) {
		var dumps []simtest.JSON
		for _, flags := range [][]string{nil, {"--packed"}} {
			world := filepath.Join(t.TempDir(), "world")
			run(t, append([]string{"generate", world, "--apps", "mail,notes"}, flags...)...)
			empty := simtest.Boot(t, simtest.Setup{})
			run(t, "add", empty.Dir, world)
			dumps = append(dumps, simtest.Parse(t, run(t, "dump", empty.Dir)).Want("mail.messages.#", 103, "notes.notes.#", 20))
		}
		for _, path := range []string{"mail.messages.*.id", "mail.messages.*.message_id", "notes"} {
			dumps[1].Want(path, dumps[0].Text(path))
		}
	})
}
