package osa

import (
	"strings"

	"kairos/shared/fault"
)

// NotAskedWords begin the message for a permission that was neither given nor denied.
// The code is that of a denial, so only they tell the two apart across the bus.
const NotAskedWords = "macOS did not ask"

// NotAsked tells a missing prompt from a denial.
func NotAsked(err error) bool {
	return fault.Is(err, fault.PermissionNeeded) && strings.HasPrefix(fault.From(err).Message, NotAskedWords)
}
