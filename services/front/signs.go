package front

import (
	"time"

	"kairos/services/front/caller"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/storage/signs"
)

// leaveSigns tells the menu bar item, if there is one, of a call and of trouble that it met.
func leaveSigns(c *caller.Caller, err error) {
	signs.Seen(c.Name).LeaveEachMinute(c.Home)
	switch {
	case fault.Is(err, fault.PermissionNeeded):
		signs.Permission.Leave(c.Home)
	case fault.Is(err, fault.Unavailable):
		signs.Agents.Leave(c.Home)
	}
}

// leaveSignOfAttendance is rare, so that a client that is only connected does not keep the menu awake.
func leaveSignOfAttendance(c *caller.Caller) {
	if seen := signs.Seen(c.Name); !clock.Recent(seen.LeftAt(c.Home), time.Hour) {
		seen.Leave(c.Home)
	}
}
