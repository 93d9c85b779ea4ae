package mac

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"howett.net/plist"
)

// Process is one run of a simulated program. It has a timeline of its own, so that programs
// that run side by side do not pay for each other.
type Process struct {
	Mac  *Mac
	Args []string
	// Dir is its working folder.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr bytes.Buffer
	// NextInput and Flush are for a program that talks while it runs. NextInput delivers one piece
	// of standard input, an empty one at its end. Flush passes on what was written so far.
	NextInput func() <-chan []byte
	Flush     func()
	// Killed ends when the real process that stands for this one is gone.
	Killed context.Context
	// Bundle is the app that macOS holds responsible for it, or empty for a terminal.
	Bundle string
	// Opened says that the responsible app was started by open.
	Opened bool
	// Limit is how long its caller waits, on the virtual clock.
	Limit time.Duration

	Began time.Time
	spent time.Duration
	// setBack is the part of the Mac's that Began allows for.
	setBack time.Duration
}

// Begin starts its timeline. The Mac must be locked.
func (p *Process) Begin() {
	p.Began = p.Mac.Now()
	p.setBack = p.Mac.setBack
}

// followClock takes the process along when the clock is set back. Its next cost would else
// put the clock forward again.
func (p *Process) followClock() {
	p.Began = p.Began.Add(p.setBack - p.Mac.setBack)
	p.setBack = p.Mac.setBack
}

// Program is a simulated program. It is called without the Mac's lock and returns the exit status.
type Program func(*Process) int

// Fail prints a line on stderr and returns status.
func (p *Process) Fail(status int, format string, args ...any) int {
	fmt.Fprintf(&p.Stderr, format+"\n", args...)
	return status
}

// Abs resolves a path against the working folder.
func (p *Process) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}

// Now is the time as this process sees it.
func (p *Process) Now() time.Time { return p.Began.Add(p.spent).In(p.Mac.zone) }

// Spend moves the virtual clock. The Mac must be locked.
func (p *Process) Spend(cost time.Duration) {
	m := p.Mac
	p.followClock()
	p.spent += cost
	m.spent += cost
	m.Stats.SimulatedMS = m.spent.Milliseconds()
	// Past its limit nobody waits for the process; only its app stays busy.
	m.offset += max(0, p.Began.Add(min(p.spent, p.Limit)).Sub(m.Now()))
}

// Spent is the virtual time since the process began.
func (p *Process) Spent() time.Duration { return p.spent }

// Overdue reports that the caller has given up by now.
func (p *Process) Overdue() bool { return p.spent > p.Limit }

// Hang waits until the caller gives up, and a little longer.
func (p *Process) Hang() { p.Spend(max(0, p.Limit-p.spent) + 20*time.Second) }

// WaitFor waits until the app has finished what a killed script left it with.
func (p *Process) WaitFor(app string) {
	p.followClock()
	p.Spend(max(0, p.Mac.busy[app].Sub(p.Now())))
}

// LeaveBusy keeps the app at work until this process's present moment.
func (p *Process) LeaveBusy(app string) {
	p.followClock()
	p.Mac.busy[app] = p.Now()
}

// Prompt shows the permission prompt for an app that was never asked about, if macOS would:
// the responsible bundle must hold the usage string. It reports whether one is left unanswered.
func (p *Process) Prompt(app, usageKey string) (unanswered bool) {
	key := "permission." + app
	if !slices.Contains([]string{"unasked", "writeonly"}, p.Mac.Switch(key)) || !p.declares(usageKey) {
		return false
	}
	switch answer := p.Mac.Switch("prompt"); {
	case answer == "allow" || answer == "only-when-opened" && p.Opened:
		p.Mac.Put(key, "granted")
	case answer == "deny":
		p.Mac.Put(key, "denied")
	case answer == "ignore":
		return true
	}
	return false
}

func (p *Process) declares(usageKey string) bool {
	return p.Bundle == "" || BundleInfo(p.Bundle, usageKey) != ""
}

// BundleInfo is a text value of a bundle's Info.plist, or empty.
func BundleInfo(bundle, key string) string {
	var info map[string]any
	data, _ := os.ReadFile(filepath.Join(bundle, "Contents", "Info.plist"))
	_, _ = plist.Unmarshal(data, &info)
	value, _ := info[key].(string)
	return value
}
