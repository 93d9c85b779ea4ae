package simtest

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"kairos/shared/macos/paths"
)

// Files is a world, by path.
type Files map[string]string

// Setup describes a Mac.
type Setup struct {
	// World, then Files, are loaded. Generate, demo or large, invents World for Apps.
	World    string
	Files    Files
	Generate string
	// Zone is Europe/Berlin unless given. Now, in RFC 3339, sets the clock.
	Zone, Now string
	MacOS     int
	// Doubts, unless 0, is the seed from which the simulator chooses every doubt.
	Doubts int
	// Home names the home folder.
	Home string
	// Apps is the installer's list. Fewer apps make a quicker test.
	Apps string
	// Flags are the installer's; without any, it is --write all.
	Flags []string
	// Settings are lines for the settings file, added after installing.
	Settings string
	// NoBackground switches background work off, so that what a test counts is what its calls cost.
	NoBackground bool
	// SlowClock keeps the time that the test itself takes from ageing what agents remember.
	// It is for tests that count the cost of a call.
	SlowClock bool
	// Switches are set before installing.
	Switches map[string]string
	Flavour  Flavour
}

// Mac is a running simulated Mac. At the end of the test it is checked that nothing was
// sent or destroyed, that no shortcut waited for a person, and that no agent crashed.
type Mac struct {
	testing.TB
	Dir, Bin string
	Home     paths.Home
}

// Boot starts a Mac without Kairos.
func Boot(tb testing.TB, setup Setup) *Mac {
	tb.Helper()
	// Not TempDir: the socket's path must stay short.
	dir, err := os.MkdirTemp("/tmp", "k")
	if err != nil {
		tb.Fatal(err)
	}
	home := cmp.Or(setup.Home, "home")
	m := &Mac{TB: tb, Dir: dir, Bin: setup.Flavour.Build(tb), Home: paths.Home(filepath.Join(dir, home))}
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	simulator := filepath.Join(m.Bin, "kairos-sim")
	world := setup.World
	switch {
	case setup.Generate != "":
		world = filepath.Join(dir, "generated")
		m.must(exec.Command(simulator, "generate", world, "--packed", "--size", setup.Generate, "--apps", cmp.Or(setup.Apps, "all")))
	case world == "":
		world = m.write(setup.Files)
		setup.Files = nil
	}
	boot := []string{
		"boot", dir, "--world", world, "--home", home, "--owner", strconv.Itoa(os.Getpid()), "--stand-in", filepath.Join(m.Bin, lightSimulator),
		"--zone", cmp.Or(setup.Zone, "Europe/Berlin"), "--macos", strconv.Itoa(cmp.Or(setup.MacOS, 27)),
	}
	if setup.Doubts != 0 {
		boot = append(boot, "--doubts", strconv.Itoa(setup.Doubts))
	}
	daemon := exec.Command(simulator, boot...)
	daemon.Env = append(os.Environ(), raceOptions)
	m.must(daemon)
	tb.Cleanup(m.shutDown)
	if setup.Files != nil {
		m.Add(setup.Files)
	}
	if setup.SlowClock {
		m.Set("pace", "slow")
	}
	if setup.Now != "" {
		m.Set("clock", setup.Now)
	}
	for key, value := range setup.Switches {
		m.Set(key, value)
	}
	return m
}

// Start boots a Mac and installs Kairos on it.
func Start(tb testing.TB, setup Setup) *Mac {
	tb.Helper()
	m := Boot(tb, setup)
	flags := setup.Flags
	if flags == nil {
		flags = []string{"--write", "all"}
	}
	if setup.NoBackground {
		flags = append([]string{"--background", "off"}, flags...)
	}
	m.Kairos(append([]string{"install", "--yes", "--apps", cmp.Or(setup.Apps, "all")}, flags...)...)
	if setup.Settings != "" {
		m.WriteFile(m.Home.Settings(), m.ReadFile(m.Home.Settings())+"\n"+setup.Settings+"\n")
	}
	return m
}

func (m *Mac) shutDown() {
	stats := m.Stats()
	m.must(m.sim("shutdown", m.Dir))
	if stats.MailSent+stats.Invitations+stats.Destroyed+stats.WaitsForPerson > 0 {
		m.Errorf("a promise is broken: %+v", stats)
	}
	logs, _ := filepath.Glob(m.Home.Logs("*.log"))
	for _, log := range append(logs, filepath.Join(m.Dir, "sim.log")) {
		text, _ := os.ReadFile(log)
		if bytes.Contains(text, []byte("panic")) || bytes.Contains(text, []byte("DATA RACE")) {
			m.Errorf("%s:\n%s", filepath.Base(log), text)
		}
	}
}

// sim prepares a command for the running Mac.
func (m *Mac) sim(args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(m.Bin, lightSimulator), args...)
}

// raceOptions keeps the race detector from sleeping for a second at every exit.
const raceOptions = "GORACE=atexit_sleep_ms=0"

// Command prepares a program to run as the Mac's user. kairos and the macOS programs are found by name.
func (m *Mac) Command(name string, args ...string) *exec.Cmd {
	for _, dir := range []string{m.Bin, filepath.Join(m.Dir, "bin")} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			name = filepath.Join(dir, name)
		}
	}
	cmd := exec.Command(name, args...)
	cmd.Env = []string{"HOME=" + string(m.Home), "PATH=" + filepath.Join(m.Dir, "bin") + ":/usr/bin:/bin", raceOptions}
	return cmd
}

func (m *Mac) must(cmd *exec.Cmd) string {
	m.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		m.Fatalf("%s: %v\n%s%s", strings.Join(cmd.Args, " "), err, out, stderr.Bytes())
	}
	return string(out)
}

// Kairos runs a command that must succeed, and returns its standard output.
func (m *Mac) Kairos(args ...string) string {
	m.Helper()
	return m.must(m.Command("kairos", args...))
}

// Try runs a kairos command that may fail, and returns all its output and its exit status.
func (m *Mac) Try(args ...string) (output string, status int) {
	cmd := m.Command("kairos", args...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// Script runs JXA, as the user would act in an app, and returns what it prints.
func (m *Mac) Script(source string) string {
	m.Helper()
	return strings.TrimSuffix(m.must(m.Command("osascript", "-l", "JavaScript", "-e", source)), "\n")
}

// Set sets a switch of the simulator.
func (m *Mac) Set(key, value string) {
	m.Helper()
	m.must(m.sim("set", m.Dir, key, value))
}

// Wait lets time pass awake, such as "15m": the agents do what they would do in it.
func (m *Mac) Wait(span string) {
	m.Helper()
	m.must(m.sim("wait", m.Dir, span))
}

// Menu is what the menu bar shows.
func (m *Mac) Menu() string {
	m.Helper()
	return m.must(m.sim("menu", m.Dir))
}

// Click clicks the menu item at a path of titles, once it is there and enabled.
func (m *Mac) Click(titles ...string) {
	m.Helper()
	m.Eventually("the menu has "+strings.Join(titles, " > "), func() bool {
		return m.sim(append([]string{"menu", m.Dir}, titles...)...).Run() == nil
	})
}

// Add merges files in, as a sync would.
func (m *Mac) Add(files Files) {
	m.Helper()
	m.must(m.sim("add", m.Dir, m.write(files)))
}

// mostLooseFiles is the size of a world above which its messages and notes are packed.
const mostLooseFiles = 50

func (m *Mac) write(files Files) string {
	m.Helper()
	world, err := os.MkdirTemp(m.Dir, "world")
	if err != nil {
		m.Fatal(err)
	}
	packs := map[string]map[string][]byte{}
	for path, content := range files {
		folder, below, _ := strings.Cut(path, "/")
		if kind := filepath.Ext(path); len(files) <= mostLooseFiles || kind != ".eml" && kind != ".md" {
			m.WriteFile(filepath.Join(world, path), content)
			continue
		}
		if packs[folder] == nil {
			packs[folder] = map[string][]byte{}
		}
		packs[folder][below] = []byte(content)
	}
	for folder, pack := range packs {
		var data strings.Builder
		if err := gob.NewEncoder(&data).Encode(pack); err != nil {
			m.Fatal(err)
		}
		m.WriteFile(filepath.Join(world, folder+".pack"), data.String())
	}
	return world
}

// WriteFile writes a file, with its folders.
func (m *Mac) WriteFile(path, content string) {
	m.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.Fatal(err)
	}
}

// ReadFile reads a file that must exist.
func (m *Mac) ReadFile(path string) string {
	m.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		m.Fatal(err)
	}
	return string(data)
}

// Stats is the simulator's record since boot.
type Stats struct {
	Processes      int            `json:"processes"`
	AppleEvents    int            `json:"apple_events"`
	SimulatedMS    int            `json:"simulated_ms"`
	MailSent       int            `json:"mail_sent"`
	Invitations    int            `json:"invitations"`
	Destroyed      int            `json:"destroyed"`
	AppsOpened     int            `json:"apps_opened"`
	WaitsForPerson int            `json:"waits_for_person"`
	BusyMS         map[string]int `json:"busy_ms"`
	LongestEventMS int            `json:"longest_event_ms"`
}

// Stats reads the record.
func (m *Mac) Stats() (stats Stats) {
	m.Helper()
	if err := json.Unmarshal([]byte(m.must(m.sim("stats", m.Dir))), &stats); err != nil {
		m.Fatal(err)
	}
	return stats
}

// Cost is the processes, Apple Events, simulated time, busy time and opened apps of some work.
func (m *Mac) Cost(work func()) Stats {
	m.Helper()
	before := m.Stats()
	work()
	after := m.Stats()
	for app := range after.BusyMS {
		after.BusyMS[app] -= before.BusyMS[app]
	}
	return Stats{
		BusyMS:    after.BusyMS,
		Processes: after.Processes - before.Processes, AppleEvents: after.AppleEvents - before.AppleEvents,
		SimulatedMS: after.SimulatedMS - before.SimulatedMS, AppsOpened: after.AppsOpened - before.AppsOpened,
	}
}

// Dump is every app's state.
func (m *Mac) Dump() JSON {
	m.Helper()
	return Parse(m.TB, m.must(m.sim("dump", m.Dir)))
}

// PID is an agent's process id, or 0.
func (m *Mac) PID(agent string) int {
	m.Helper()
	for line := range strings.Lines(m.must(m.Command("launchctl", "list"))) {
		if columns := strings.Fields(line); columns[2] == "kairos."+agent {
			pid, _ := strconv.Atoi(columns[0])
			return pid
		}
	}
	return 0
}

// Signal sends a signal to an agent of this Mac, and returns the process id that got it.
func (m *Mac) Signal(agent string, signal syscall.Signal) int {
	m.Helper()
	var pid int
	m.Eventually("kairos."+agent+" runs", func() bool {
		pid = m.PID(agent)
		return pid != 0 && syscall.Kill(pid, signal) == nil
	})
	return pid
}

// Stop keeps an agent down until the returned function has started it and it answers.
func (m *Mac) Stop(agent string) (start func()) {
	m.Helper()
	target := fmt.Sprintf("gui/%d", os.Getuid())
	m.must(m.Command("launchctl", "bootout", target+"/kairos."+agent))
	m.Eventually("kairos."+agent+" is gone", func() bool { return m.Command("launchctl", "print", target+"/kairos."+agent).Run() != nil })
	return func() {
		m.Helper()
		m.Kairos("restart", agent)
	}
}

// Eventually waits for a condition, generously: tests share the machine.
func (m *Mac) Eventually(what string, holds func() bool) {
	m.Helper()
	for began := time.Now(); !holds(); {
		waited := time.Since(began)
		if waited > 2*time.Minute {
			m.Fatalf("waited in vain until %s", what)
		}
		// Most looks start a program, so a long wait looks less often.
		time.Sleep(min(10*time.Millisecond+waited/10, 500*time.Millisecond))
	}
}

// Memory is a line of an agent's /proc status in bytes, such as VmRSS or VmHWM. It needs Linux.
func (m *Mac) Memory(agent, measure string) int {
	m.Helper()
	if runtime.GOOS != "linux" {
		m.Skip("memory is read from /proc, which only Linux has")
	}
	status := m.ReadFile(fmt.Sprintf("/proc/%d/status", m.PID(agent)))
	_, rest, _ := strings.Cut(status, measure+":")
	kilobytes, _ := strconv.Atoi(strings.Fields(rest)[0])
	return kilobytes << 10
}
