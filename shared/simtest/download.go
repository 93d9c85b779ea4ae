package simtest

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// Download lays install.sh and the programs out as a release archive does, and returns the script.
func (m *Mac) Download() string {
	m.Helper()
	dir := filepath.Join(m.Dir, "download")
	script := filepath.Join(dir, "install.sh")
	m.WriteFile(script, m.ReadFile(filepath.Join(Root(), "install.sh")))
	err := os.Chmod(script, 0o700) //nolint:gosec // It is to be run.
	for _, name := range []string{"kairos", "kairos-bus", "kairos-reader"} {
		err = errors.Join(err, os.Symlink(filepath.Join(m.Bin, name), filepath.Join(dir, name)))
	}
	if err != nil {
		m.Fatal(err)
	}
	return script
}

// StartFromDownload boots a Mac and installs Kairos as a user does, with install.sh.
// Without flags, that Kairos only reads.
func StartFromDownload(tb testing.TB, setup Setup) *Mac {
	tb.Helper()
	m := Boot(tb, setup)
	m.must(m.Command(m.Download(), append([]string{"--apps", cmp.Or(setup.Apps, "all")}, setup.Flags...)...))
	return m
}
