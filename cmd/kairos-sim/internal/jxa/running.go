package jxa

import (
	"slices"

	"kairos/cmd/kairos-sim/internal/mac"
)

func processID(app string) int {
	const first = 700
	return first + slices.Index(mac.Apps, app)
}

type runningClass struct{}

func (runningClass) Kinds() []string { return []string{"+NSRunningApplication"} }
func (runningClass) RunningApplicationsWithBundleIdentifier(s *Script, bundleID string) []Bridged {
	found := []Bridged{}
	// Calendar and Reminders take no events here, and have a process all the same.
	for key, id := range map[string]string{"calendar": "com.apple.iCal", "reminders": "com.apple.reminders"} {
		if id == bundleID && s.HasProcess(key) {
			found = append(found, runningApplication{processID(key), s.Mac.IsInFront(key)})
		}
	}
	for _, app := range s.host.Applications {
		if app.BundleID == bundleID && s.HasProcess(app.Key) {
			found = append(found, runningApplication{processID(app.Key), s.Mac.IsInFront(app.Key)})
		}
	}
	return found
}

// runningApplication is as the app was when it was looked up.
type runningApplication struct {
	pid    int
	active bool
}

func (runningApplication) Kinds() []string          { return []string{"NSRunningApplication"} }
func (r runningApplication) ProcessIdentifier() int { return r.pid }
func (r runningApplication) Active() bool           { return r.active }
func (r runningApplication) IsActive() bool         { return r.active }
