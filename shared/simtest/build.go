// Package simtest runs the real Kairos, installed by its real installer, in a simulated Mac.
package simtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root is the top of the project.
var Root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
})

// RaceDetected builds the programs with the race detector, if the tests have it. That makes them
// several times slower, so it is for the tests that call the agents concurrently.
func RaceDetected() Flavour {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return Flavour{Name: "test-race", Flags: []string{"-race"}}
	}
	return Plain
}

// Flavour is a way to build the programs.
type Flavour struct {
	// Name is that of the folder in bin/.
	Name  string
	Flags []string
	// Version, if set, replaces the version number.
	Version string
	// Commit, if set, is built in place of the present source. The simulator stays the present one.
	Commit string
}

// Plain is built as a release is. It is the usual flavour.
var Plain = Flavour{Name: "test"}

// Releases are those whose data every later Kairos must open, oldest first.
var Releases = []Flavour{
	{Name: "test-2.0.0", Commit: "9e46525"},
	{Name: "test-2.1.0", Commit: "a10da73"},
}

var builds sync.Map

// Build builds the programs, once for each flavour, and returns their folder. The tag
// sim keeps them away from real apps on a Mac too.
func (f Flavour) Build(tb testing.TB) string {
	tb.Helper()
	if testing.Short() {
		tb.Skip("make quick builds no programs")
	}
	if f.Name == "" {
		f = Plain
	}
	if f.Commit != "" && exec.Command("git", "-C", Root(), "cat-file", "-e", f.Commit+"^{commit}").Run() != nil {
		tb.Skipf("the released commit %s is not in the git history here; fetch all of it", f.Commit)
	}
	dir := filepath.Join(Root(), "bin", f.Name)
	build, _ := builds.LoadOrStore(f.Name, sync.OnceValue(func() error { return f.buildUnlessFresh(dir) }))
	if err := build.(func() error)(); err != nil {
		tb.Fatal(err)
	}
	return dir
}

// runVariable names one run of all the tests. Finding that there is nothing to build takes
// a second, which only the first package of that run then pays.
const runVariable = "KAIROS_TEST_RUN"

func (f Flavour) buildUnlessFresh(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The test packages run side by side and share the result.
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	run := os.Getenv(runVariable)
	mark := filepath.Join(dir, "built-for")
	if builtFor, _ := os.ReadFile(mark); run != "" && string(builtFor) == run {
		return nil
	}
	if err := f.build(dir); err != nil {
		return err
	}
	return os.WriteFile(mark, []byte(run), 0o600)
}

func (f Flavour) build(dir string) error {
	if err := f.buildPrograms(dir); err != nil || f.Version != "" {
		return err
	}
	if err := runIn(Root(), goBuild(dir+"/", "./cmd/kairos-sim")); err != nil {
		return err
	}
	return runIn(Root(), goBuild(filepath.Join(dir, lightSimulator), "./cmd/kairos-sim/internal/light"))
}

func (f Flavour) buildPrograms(dir string) error {
	switch {
	case f.Commit != "":
		return buildRelease(f.Commit, dir)
	case slices.Contains(f.Flags, "-race"):
		// With a release's flags, nothing that the tests have compiled could be used again.
		return runIn(Root(), exec.Command("go", "build", "-race", "-tags", "sim", "-ldflags", "-s -w", "-o", dir+"/",
			"./cmd/kairos", "./cmd/kairos-bus", "./cmd/kairos-reader"))
	}
	script := exec.Command(filepath.Join(Root(), "cmd", "build.sh"), append([]string{dir}, f.Flags...)...)
	script.Env = append(os.Environ(), "KAIROS_TAGS=sim", "KAIROS_VERSION="+f.Version)
	return runIn(Root(), script)
}

// buildRelease builds the programs of a release.
func buildRelease(commit, dir string) error {
	// A release never changes, so it is built once.
	if _, err := os.Stat(filepath.Join(dir, "built-for")); err == nil {
		return nil
	}
	source, err := os.MkdirTemp("", "kairos-source")
	if err != nil {
		return err
	}
	defer os.RemoveAll(source)
	archive := filepath.Join(source, "source.tar")
	if err := runIn(Root(), exec.Command("git", "archive", "-o", archive, commit)); err != nil {
		return err
	}
	if err := runIn(source, exec.Command("tar", "-xf", archive)); err != nil {
		return err
	}
	programs := []string{"./cmd/kairos", "./cmd/kairos-bus"}
	if _, err := os.Stat(filepath.Join(source, "cmd/kairos-reader")); err == nil {
		programs = append(programs, "./cmd/kairos-reader")
	}
	return runIn(source, goBuild(dir+"/", programs...))
}

// lightSimulator talks to a running Mac, and starts far quicker than the whole simulator.
const lightSimulator = "light/kairos-sim"

func goBuild(into string, packages ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{"build", "-trimpath", "-tags", "sim", "-ldflags", "-s -w", "-o", into}, packages...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	return cmd
}

func runIn(dir string, cmd *exec.Cmd) error {
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, out)
	}
	return nil
}

// Reference is a path in the folder of reference material. Without one, the test is skipped.
func Reference(tb testing.TB, path string) string {
	tb.Helper()
	dir := os.Getenv("KAIROS_REFERENCE")
	if dir == "" {
		tb.Skip("KAIROS_REFERENCE does not name the folder with Apple's dictionaries and the public samples")
	}
	return filepath.Join(dir, path)
}
