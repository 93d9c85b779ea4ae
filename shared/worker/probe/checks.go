package probe

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
)

// Probe runs a probe that must succeed.
func (t *Test) Probe(name, id string) Seen {
	seen, err := Ask(t, Op, Request{Probe: name, ID: id})
	Must("the probe "+name, err)
	return seen
}

// Observe is Probe, with the answer noted in the report.
func (t *Test) Observe(name, id string) string {
	return t.Note(t.Probe(name, id))
}

// Trial is a check of one probe that writes.
func (t *Test) Trial(check, name, id string) {
	t.Check(check, func() string {
		got, err := t.Try(t.App+"_trial", `{"probe":%q,"id":%q}`, name, id)
		Must("the trial "+name, err)
		return t.Note(As[Seen](got))
	})
}

// Found reports whether this Mac was seen to behave so.
func (t *Test) Found(name, value string) bool { return t.Behaviour.Switches[name] == value }

// File is the name of the file that PutFile makes.
const File = access.TestName + ".txt"

// PutFile puts File into the test's attachment folder, until remove.
func (t *Test) PutFile() (remove func()) {
	path := filepath.Join(t.Files, File)
	err := os.MkdirAll(t.Files, 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte("A file of the self-test.\n"), 0o600)
	}
	if err != nil {
		Stop(Failed, "The attachment folder cannot be written.")
	}
	return func() {
		_ = os.Remove(path)
		_ = os.Remove(t.Files) // only if it is empty
	}
}

// Read is a call of a tool that only reads.
type Read struct{ Tool, Arguments string }

// Reads is a check that these calls succeed. It reports nothing of their results, which hold the user's items.
func (t *Test) Reads(name string, calls ...Read) bool {
	return t.Check(name, func() string {
		var partial []string
		for _, call := range calls {
			read := As[struct {
				// Running is told by the apps that Kairos does not open.
				Running    *bool      `json:"running"`
				Incomplete []tool.Gap `json:"incomplete"`
			}](t.Call(call.Tool, "%s", json.RawMessage(call.Arguments)))
			if read.Running != nil && !*read.Running {
				Stop(Skipped, access.Title(t.App)+" is closed. Open it and run the test again.")
			}
			if len(read.Incomplete) > 0 {
				partial = append(partial, fmt.Sprintf("%s left %d parts out.", call.Tool, len(read.Incomplete)))
			}
		}
		return strings.Join(partial, " ")
	})
}

// Shows is a check that kairos_open takes the item that create makes.
func (t *Test) Shows(item string, create func() (id string)) {
	t.Check("kairos_open shows "+item, func() string {
		Want("the app", As[result.Opened](t.Call("kairos_open", `{"id":%q}`, create())).App, t.App)
		return "Only you can tell whether the right one came up."
	})
}
