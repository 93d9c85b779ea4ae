package front

import (
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/storage/signs"
)

// leaveSigns tells the menu bar item, if there is one, of a call and of trouble that it met.
func (c *caller) leaveSigns(err error) {
	signs.Seen(c.Name).LeaveEachMinute(c.home)
	switch {
	case fault.Is(err, fault.PermissionNeeded):
		signs.Permission.Leave(c.home)
	case fault.Is(err, fault.Unavailable):
		signs.Agents.Leave(c.home)
	}
}

// leaveSignOfAttendance is rare, so that a client that is only connected does not keep the menu awake.
func (c *caller) leaveSignOfAttendance() {
	if seen := signs.Seen(c.Name); !clock.Recent(seen.LeftAt(c.home), time.Hour) {
		seen.Leave(c.home)
	}
}
