package eventkit

import (
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
)

// Renamed is for worker.Outcome. It is nil unless an id was replaced.
func Renamed(former, current string) map[string]string {
	if former == "" || former == current {
		return nil
	}
	return map[string]string{former: current}
}

// ErrorFor is the error of an Apply whose read-back gave this verdict, or nil.
func (s Store) ErrorFor(verdict change.Verdict) error {
	switch app := fault.Term(access.Title(s.app)); verdict {
	case change.NotLanded:
		return fault.New(fault.NotApplied, "%s accepted the change but did not keep it. Nothing is changed.", app)
	case change.Unclear:
		return fault.New(fault.OutcomeUnknown, "%s stored something else than was asked.", app)
	}
	return nil
}

// Unfinished is the error, or nil, for what went wrong after a change's main step had landed.
func Unfinished(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.OutcomeUnknown, "The change was begun but not finished. %s", fault.From(err).Message)
}

// RolledBack is the error for a write that was taken back because these fields read back wrong.
func RolledBack(fields []string) error {
	words := strings.NewReplacer("alarms", "alerts", "rules", "repeat", "when", "dates", "place", "location")
	return fault.New(fault.NotApplied, "The account did not store the %s as asked, so Kairos took the change back.", fault.Term(words.Replace(strings.Join(fields, ", ")))).
		WithFix("Ask for less there, such as fewer alerts, or use another account.")
}

// ChangedSince refuses an undo.
func (s Store) ChangedSince(noun string) error {
	return fault.New(fault.Conflict, "The %s was changed or deleted since, so an undo could lose that.", fault.Term(noun)).
		WithFix("Read it again and make the change that you want directly.")
}
