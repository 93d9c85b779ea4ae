package install

import (
	"os"
	"path/filepath"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

// This step cannot be made to fail from outside, as the others are.
func TestASwapThatFailsHalfwayPutsTheOldBundleBack(t *testing.T) {
	home := paths.Home(t.TempDir())
	old := filepath.Join(home.Bundle(), "Contents")
	if err := os.MkdirAll(old, 0o700); err != nil {
		t.Fatal(err)
	}
	neverBuilt, former := temporaryBundles(home)
	err := runSteps(t.Context(), home, []step{swapStep(home.Bundle(), neverBuilt, former)})
	if _, missing := os.Stat(old); missing != nil || !fault.Is(err, fault.NotApplied) {
		t.Errorf("the installer says %v, and the old bundle: %v", err, missing)
	}
}
