// Package signs lets the agents tell the menu bar item that something happened, without knowing
// of it. A sign is a small file with a time, in a folder that only the menu's agent makes. Without
// that folder nothing is written.
package signs

import (
	"os"
	"path/filepath"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
)

// Sign is the name of its file.
type Sign string

// The signs that make the menu check Kairos' health.
const (
	// Agents says that an agent started or stopped, or that a call found one down.
	Agents Sign = "agents"
	// Permission says that macOS refused a call.
	Permission Sign = "permission"
)

// Unanswered says that a dialog closed without an answer. macOS may have dropped the notification of that.
const Unanswered Sign = "unanswered"

// Seen says that a connection called.
func Seen(connection string) Sign { return Sign("seen-" + connection) }

// Folder holds the signs.
func Folder(home paths.Home) string { return home.Data("run", "signs") }

func (s Sign) path(home paths.Home) string { return filepath.Join(Folder(home), string(s)) }

// Leave sets the sign to now. It cannot fail the work that it tells of.
func (s Sign) Leave(home paths.Home) {
	_ = os.WriteFile(s.path(home), []byte(clock.Now().Format(time.RFC3339)), 0o600)
}

// LeaveEachMinute is Leave for a time that is shown to the minute.
func (s Sign) LeaveEachMinute(home paths.Home) {
	if !s.LeftAt(home).Truncate(time.Minute).Equal(clock.Now().Truncate(time.Minute)) {
		s.Leave(home)
	}
}

// Remove takes the sign away, if it is there.
func (s Sign) Remove(home paths.Home) { _ = os.Remove(s.path(home)) }

// LeftAt is zero for a sign that was never left.
func (s Sign) LeftAt(home paths.Home) time.Time {
	text, _ := os.ReadFile(s.path(home))
	at, _ := time.Parse(time.RFC3339, string(text))
	return at
}
