package program

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWhereABuildMayRun(t *testing.T) {
	for _, c := range []struct {
		name, osascript         string
		simulatedBuild, refused bool
	}{
		{"a release on a Mac", "real", false, false},
		{"no release in a simulated Mac", "kairos-sim", false, true},
		{"a build for the simulator in it", "kairos-sim", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			written := os.WriteFile(filepath.Join(dir, c.osascript), nil, 0o700) //nolint:gosec // PATH finds only programs.
			if err := errors.Join(written, os.Symlink(c.osascript, filepath.Join(dir, "osascript"))); err != nil {
				t.Fatal(err)
			}
			if err := checkMac(c.simulatedBuild); (err != nil) != c.refused {
				t.Errorf("got %v, want refused = %v", err, c.refused)
			}
		})
	}
}
