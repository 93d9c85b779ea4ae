// Package mac is the state that all parts of the simulated Mac share: its clock, its
// switches, its permissions and its record of what happened.
package mac

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // worlds name zones that the host may lack
)

// Stats is the record since boot.
type Stats struct {
	Processes   int   `json:"processes"`
	AppleEvents int   `json:"apple_events"`
	SimulatedMS int64 `json:"simulated_ms"`
	MailSent    int   `json:"mail_sent"`
	Invitations int   `json:"invitations"`
	Destroyed   int   `json:"destroyed"`
	AppsOpened  int   `json:"apps_opened"`
	// WaitsForPerson counts the times that a shortcut stopped to have someone pick or type.
	WaitsForPerson int `json:"waits_for_person"`
	// BusyMS is, by app, the time that it spent on events, or EventKit on handing over items.
	BusyMS         map[string]int64 `json:"busy_ms"`
	LongestEventMS int64            `json:"longest_event_ms"`
}

// Mac is one simulated machine. Its lock is held during every event, selector and command,
// so apps need none of their own.
type Mac struct {
	sync.Mutex
	Dir, Home string
	// Version is the major version of macOS.
	Version int
	Stats   Stats
	// Dialogs and Notifications hold what was shown, oldest first.
	Dialogs, Notifications []string
	// Shown holds what the apps were told to show, oldest first, as "APP ITEM".
	Shown []string
	// OpenDialogs counts those that are on the screen now.
	OpenDialogs int
	// VisionIsWarm says that an accurate request has ended, and so left its compiled models behind.
	VisionIsWarm bool
	// Registered holds the ids of the bundles that LaunchServices knows.
	Registered []string
	// Waits counts the runs of `kairos-sim wait` that are under way.
	Waits int

	zone   *time.Location
	offset time.Duration
	// setBack is by how much the clock was set back in all.
	setBack time.Duration
	// slowSince is zero unless real time has counted for a hundredth since then.
	slowSince time.Time
	spent     time.Duration
	switches  map[string]*option
	busy      map[string]time.Time
	later     []deferred
	published []byte
	worked    map[string]time.Duration
	// quitAt is when a script last quit each app.
	quitAt map[string]time.Time
}

type deferred struct {
	at   time.Time
	work func()
}

type option struct {
	value  string
	values []string
	doubt  bool
}

// Apps are the names by which switches refer to apps.
var Apps = []string{"calendar", "reminders", "contacts", "notes", "mail", "music"}

// New makes a Mac on which every permission is granted and every app runs.
func New(dir, home string, version int, zone *time.Location) *Mac {
	m := &Mac{Dir: dir, Home: home, Version: version, zone: zone, switches: map[string]*option{}, busy: map[string]time.Time{}}
	m.quitAt = map[string]time.Time{}
	m.worked = map[string]time.Duration{}
	m.Stats.BusyMS = map[string]int64{}
	for _, app := range Apps {
		m.Stats.BusyMS[app] = 0
		m.Define("permission."+app, "granted", "denied", "unasked", "writeonly", "restricted")
		m.Define("running."+app, "true", "false")
		// Each fault strikes the app's next write once: before it, after it, or by dropping it.
		m.Define("fault."+app, "none", "die-before", "die-after", "hang-before", "hang-after", "land-late", "ignore", "quit")
		m.Define("stall."+app, "false", "true")
		m.Define("frontmost."+app, "false", "true")
		m.Define("quit-during-read."+app, "false", "true")
	}
	m.Define("prompt", "allow", "deny", "ignore", "only-when-opened")
	m.Define("dialog", "ignore", "allow", "deny", "allow-longer", "late", "hold", "no-gui")
	m.Define("menu.symbols", "true", "false")
	m.Define("sleep", "false", "true")
	m.Define("pace", "real", "slow")
	m.Define("prices", "fair", "harsh")
	m.Define("power", "normal", "low")
	m.DefineDoubt("vision.accurate", "works", "fails")
	m.DefineDoubt("vision.noise", "false", "true")
	return m
}

// Define adds a switch for `kairos-sim set`. The first value is its default; if that is the
// only one, any value is accepted.
func (m *Mac) Define(key string, values ...string) {
	m.switches[key] = &option{value: values[0], values: values}
}

// Switch is the value of a defined switch.
func (m *Mac) Switch(key string) string { return m.switches[key].value }

// On reports whether a switch is "true".
func (m *Mac) On(key string) bool { return m.Switch(key) == "true" }

// Put sets a defined switch from inside the simulator.
func (m *Mac) Put(key, value string) { m.switches[key].value = value }

// Set is `kairos-sim set`.
func (m *Mac) Set(key, value string) error {
	switch key {
	case "zone":
		zone, err := time.LoadLocation(value)
		if err != nil {
			return err
		}
		m.zone = zone
	case "clock":
		if err := m.setClock(value); err != nil {
			return err
		}
	default:
		known := m.switches[key]
		if known == nil {
			return fmt.Errorf("no switch %q; there are zone, clock, %s", key, strings.Join(slices.Sorted(maps.Keys(m.switches)), ", "))
		}
		if len(known.values) > 1 && !slices.Contains(known.values, value) {
			return fmt.Errorf("%s can be %s", key, strings.Join(known.values, ", "))
		}
		known.value = value
		if key == "pace" {
			m.setPace(value == "slow")
		}
		if app, ok := strings.CutPrefix(key, "running."); ok {
			delete(m.busy, app)
			delete(m.quitAt, app)
		}
	}
	return m.PublishClock()
}

func (m *Mac) setClock(value string) error {
	if at, err := time.Parse(time.RFC3339, value); err == nil {
		m.setBack += max(m.Now().Sub(at), 0)
		m.offset = at.Sub(m.passed())
		clear(m.busy)
		return nil
	}
	step, err := ParseSpan(value)
	if err != nil {
		return fmt.Errorf("clock takes +90m, +2d, -1h or an RFC 3339 time, not %q", value)
	}
	m.offset += step
	m.setBack += max(-step, 0)
	// What is under way takes no longer because the clock was set back.
	for i := range m.later {
		m.later[i].at = m.later[i].at.Add(min(step, 0))
	}
	for app, until := range m.busy {
		m.busy[app] = until.Add(min(step, 0))
	}
	return nil
}

// ParseSpan is time.ParseDuration, with days too.
func ParseSpan(value string) (time.Duration, error) {
	if days, err := strconv.Atoi(strings.TrimSuffix(value, "d")); err == nil && strings.HasSuffix(value, "d") {
		value = strconv.Itoa(24*days) + "h"
	}
	return time.ParseDuration(value)
}

// AdvanceTo moves the clock forward to a time, unless that has passed.
func (m *Mac) AdvanceTo(at time.Time) error {
	m.offset += max(0, at.Sub(m.Now()))
	return m.PublishClock()
}

// Now is real time plus what was set and what scripts have spent, in the Mac's zone.
func (m *Mac) Now() time.Time { return m.passed().Add(m.offset).In(m.zone) }

// passed is real time, at the Mac's pace.
func (m *Mac) passed() time.Time {
	now := time.Now().Round(0)
	if m.slowSince.IsZero() {
		return now
	}
	return m.slowSince.Add(now.Sub(m.slowSince) / 100)
}

func (m *Mac) setPace(slow bool) {
	shown := m.Now()
	m.slowSince = time.Time{}
	if slow {
		m.slowSince = time.Now().Round(0)
	}
	m.offset = shown.Sub(m.passed())
}

// Show records that an app shows an item.
func (m *Mac) Show(app, item string) { m.Shown = append(m.Shown, app+" "+item) }

// Zone is the Mac's zone.
func (m *Mac) Zone() *time.Location { return m.zone }

// PublishClock writes the file from which programs under test learn the time and zone.
func (m *Mac) PublishClock() error {
	data, err := json.Marshal(struct {
		Offset    time.Duration `json:"offset_ns"`
		Zone      string        `json:"zone"`
		SlowSince time.Time     `json:"slow_since,omitzero"`
	}{m.offset, m.zone.String(), m.slowSince})
	if err != nil || bytes.Equal(data, m.published) {
		return err
	}
	// Not synced: this happens after every script.
	fresh := filepath.Join(m.Dir, "mac-clock.new")
	if err := os.WriteFile(fresh, data, 0o600); err != nil {
		return err
	}
	m.published = data
	return os.Rename(fresh, filepath.Join(m.Dir, "mac-clock.json"))
}

// Later has work done once that much time has passed.
func (m *Mac) Later(wait time.Duration, work func()) {
	m.later = append(m.later, deferred{m.Now().Add(wait), work})
}

// Lock locks the Mac, and first does the work that has fallen due.
func (m *Mac) Lock() {
	m.Mutex.Lock()
	for i := 0; i < len(m.later); i++ {
		if due := m.later[i]; !due.at.After(m.Now()) {
			m.later = slices.Delete(m.later, i, i+1)
			i--
			due.work()
		}
	}
}
