package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/cmd/kairos/internal/agents"
)

func TestResultsOnlyGainFields(t *testing.T) {
	recorded, err := os.ReadFile(filepath.Join("../../../..", snapshotFile))
	if err != nil {
		t.Fatal(err)
	}
	if err := checkOnlyAdds(string(recorded), snapshot(agents.Catalog())); err != nil {
		t.Error(err)
	}
}

func TestTheSnapshotRefusesALoss(t *testing.T) {
	const recorded = "notes_read id text\nnotes_read title text\n"
	for name, c := range map[string]struct {
		present []string
		lost    string
	}{
		"an addition":  {[]string{"notes_read id text", "notes_read pinned boolean", "notes_read title text"}, ""},
		"a new name":   {[]string{"notes_read id text", "notes_read name text"}, "notes_read title text"},
		"another kind": {[]string{"notes_read id number", "notes_read title text"}, "notes_read id text"},
	} {
		t.Run(name, func(t *testing.T) {
			err := checkOnlyAdds(recorded, c.present)
			if (err == nil) != (c.lost == "") {
				t.Fatalf("got %v", err)
			}
			if err != nil && !strings.Contains(err.Error(), c.lost) {
				t.Errorf("%v does not name %s", err, c.lost)
			}
		})
	}
}
