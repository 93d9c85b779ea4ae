package simtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Node is the path of Node.js. The test is skipped without that version, or without the packages of .ci.
func Node(tb testing.TB, leastVersion int) string {
	tb.Helper()
	node := program(tb, "node")
	if _, err := os.Stat(filepath.Join(Root(), ".ci/node_modules")); os.IsNotExist(err) {
		tb.Skip("needs `npm ci --prefix .ci`")
	}
	out, err := exec.Command(node, "-p", "parseInt(process.versions.node).toString()").Output()
	if err != nil {
		tb.Fatal(err)
	}
	if version, _ := strconv.Atoi(strings.TrimSpace(string(out))); version < leastVersion {
		tb.Skipf("needs Node.js %d or later", leastVersion)
	}
	return node
}

// Chromium is the path of that browser. The test is skipped without it.
func Chromium(tb testing.TB) string {
	tb.Helper()
	return program(tb, "chromium")
}

func program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		tb.Skipf("needs %s, which .ci/run installs", name)
	}
	return path
}
