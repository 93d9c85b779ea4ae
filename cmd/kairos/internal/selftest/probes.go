package selftest

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"kairos/cmd/kairos/internal/client"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/worker/probe"
)

// probe runs a probe that must succeed.
func (t *test) probe(name, id string) probe.Seen {
	seen, err := command(t, probe.Op, probe.Request{Probe: name, ID: id})
	if err != nil {
		panic(stopFor("the probe "+name, err))
	}
	return seen
}

// observe is probe, with the answer noted in the report.
func (t *test) observe(name, id string) string {
	return t.report.Behaviour.note(t.app, t.probe(name, id))
}

// trial is a check of one probe that writes.
func (t *test) trial(check, name, id string) {
	t.check(check, func() string {
		got, err := t.try(t.app+"_trial", `{"probe":%q,"id":%q}`, name, id)
		if err != nil {
			panic(stopFor("the trial "+name, err))
		}
		return t.report.Behaviour.note(t.app, as[probe.Seen](got))
	})
}

// found reports whether this Mac was seen to behave so.
func (t *test) found(name, value string) bool { return t.report.Behaviour.Switches[name] == value }

// coordinates reads a struct through the bridge. Kairos does without, where that crashes.
func (t *test) coordinates() string {
	seen, err := command(t, probe.Op, probe.Request{Probe: "coordinates"})
	if err == nil {
		return t.report.Behaviour.note(t.app, seen)
	}
	if !fault.Is(err, fault.Internal) {
		panic(stopFor("the probe", err))
	}
	t.report.Behaviour.set("eventkit.coordinates", "crash")
	return "eventkit.coordinates crash." + t.newErrors()
}

// dialog passes unanswered too, since the test also runs where nobody watches.
func (t *test) dialog() string {
	ctx, cancel := context.WithTimeout(t.ctx, front.CallTime)
	defer cancel()
	clicked, err := client.Ask(ctx, t.client, front.TryDialog, wire.Nothing{})
	switch {
	case fault.Is(err, fault.Unavailable):
		panic(stop{Skipped, fault.From(err).Reason})
	case fault.Is(err, fault.Internal):
		panic(stop{Failed, fault.From(err).Message}) // the dialog's script holds none of the user's text
	case err != nil:
		panic(stopFor("the dialog", err))
	case clicked == "":
		t.report.Behaviour.set("dialog", "ignore")
		return "Nobody answered it."
	}
	t.report.Behaviour.set("dialog", strings.ToLower(clicked))
	return clicked + " was clicked."
}

const testFile = testName + ".txt"

// putFile puts testFile into the test's attachment folder, until remove.
func (t *test) putFile() (remove func()) {
	path := filepath.Join(t.files, testFile)
	err := os.MkdirAll(t.files, 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte("A file of the self-test.\n"), 0o600)
	}
	if err != nil {
		panic(stop{Failed, "The attachment folder cannot be written."})
	}
	return func() {
		_ = os.Remove(path)
		_ = os.Remove(t.files) // only if it is empty
	}
}
