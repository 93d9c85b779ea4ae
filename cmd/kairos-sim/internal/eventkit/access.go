package eventkit

import (
	"slices"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// status is EventKit's number for the permission, as it is now.
func (db *Database) status(entity int) int {
	return slices.Index([]string{"unasked", "restricted", "denied", "granted", "writeonly"}, db.mac.Switch("permission."+apps[entity]))
}

// staleStatuses holds, by entity type, what one process goes on seeing after it has asked.
type staleStatuses map[int]int

func (c storeClass) AuthorizationStatusForEntityType(script *jxa.Script, entity int) int {
	now := c.db.status(entity & 1)
	if seen, stale := c.stale[entity&1]; stale {
		script.WaitsInVain = seen != now
		return seen
	}
	return now
}

func (s *store) request(script *jxa.Script, entity int, usageKey string) {
	if _, asked := s.stale[entity]; !asked && s.db.choice("status") == "stale" {
		s.stale[entity] = s.db.status(entity)
	}
	script.Prompt(apps[entity], usageKey)
}

// The requests never call their blocks, as on a Mac.
func (s *store) RequestFullAccessToEventsWithCompletion(script *jxa.Script, _ jxa.Block) {
	s.request(script, events, "NSCalendarsFullAccessUsageDescription")
}

func (s *store) RequestFullAccessToRemindersWithCompletion(script *jxa.Script, _ jxa.Block) {
	s.request(script, reminders, "NSRemindersFullAccessUsageDescription")
}

// RequestAccessToEntityTypeCompletion has not prompted since macOS 14.
func (*store) RequestAccessToEntityTypeCompletion(int, jxa.Block) {}
