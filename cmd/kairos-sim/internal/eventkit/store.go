package eventkit

import (
	"errors"
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

const (
	errorDomain = "EKErrorDomain"
	fetchCost   = 350 * time.Microsecond
)

// The codes of errorDomain.
const (
	errNoCalendar      = 1
	errNoStart         = 2
	errNoEnd           = 3
	errInverted        = 4
	errReadOnly        = 6
	errLongerThanRule  = 7
	errInvalidSpan     = 13
	errNoSource        = 14
	errSourceFixed     = 15
	errImmutable       = 16
	errSourceForbids   = 17
	errRepeatsUndated  = 18
	errWrongCalendar   = 22
	errWrongSource     = 24
	errInvalidPriority = 26
	errNotAuthorized   = 29
)

var errOtherStore = errors.New("the object belongs to another store")

func fail(out *jxa.ErrorOut, code int) bool {
	return out.Fail(errorDomain, code, "The operation could not be completed.")
}

type storeClass struct {
	db    *Database
	stale staleStatuses
}

func (storeClass) Kinds() []string { return []string{"+EKEventStore"} }
func (c storeClass) Alloc() *store { return &store{db: c.db, stale: c.stale} }
func (c storeClass) New() *store   { return c.Alloc() }

// store answers with nothing, and no error, while it lacks the permission.
type store struct {
	db      *Database
	stale   staleStatuses
	pending []func(*jxa.Script)
}

func (*store) Kinds() []string              { return []string{"EKEventStore"} }
func (s *store) Init() *store               { return s }
func (*store) EventStoreIdentifier() string { return "SIMULATED-STORE" }
func (*store) RefreshSourcesIfNecessary()   {}
func (s *store) Reset()                     { s.pending = nil }

// write makes a change now, or at the next commit.
func (s *store) write(script *jxa.Script, entity int, commit bool, change func()) bool {
	s.pending = append(s.pending, func(script *jxa.Script) {
		// EventKit needs no running app, so one that quits only loses the write.
		_ = script.Write(apps[entity], func() error { change(); return nil })
	})
	return !commit || s.Commit(script, nil)
}

func (s *store) Commit(script *jxa.Script, _ *jxa.ErrorOut) bool {
	due := s.pending
	s.pending = nil
	for _, change := range due {
		change(script)
	}
	return true
}

// refusal is the code with which a write of any item fails, or 0.
func (s *store) refusal(entity int, calendarIDs ...string) int {
	for _, id := range calendarIDs {
		switch in := s.db.calendar(id); {
		case !s.db.granted(entity):
			return errNotAuthorized
		case in == nil:
			return errNoCalendar
		case in.source.entity != entity:
			return errWrongCalendar
		case in.ReadOnly:
			return errReadOnly
		}
	}
	return 0
}

func (s *store) CalendarItemWithIdentifier(script *jxa.Script, id string) jxa.Bridged {
	if found := s.itemsWhere(script, func(r *itemRecord) bool { return r.ID == id }); found != nil {
		return found[0]
	}
	return nil
}

func (s *store) CalendarItemsWithExternalIdentifier(script *jxa.Script, uid string) []jxa.Bridged {
	return s.itemsWhere(script, func(r *itemRecord) bool { return r.UID == uid })
}

func (s *store) itemsWhere(script *jxa.Script, match func(*itemRecord) bool) (found []jxa.Bridged) {
	for _, record := range s.db.reminders {
		if match(&record.itemRecord) && s.db.granted(reminders) {
			found = append(found, s.reminder(script, record))
		}
	}
	for _, record := range s.db.events {
		if match(&record.itemRecord) && s.db.granted(events) {
			found = append(found, s.occurrence(script, record, record.Start))
		}
	}
	return found
}

type predicate struct {
	entity    int
	from, to  time.Time
	calendars []*calendar
	// completed, if set, selects reminders.
	completed *bool
}

func (*predicate) Kinds() []string { return []string{"NSPredicate"} }

// covers takes an empty list of calendars for all.
func (p *predicate) covers(calendarID string) bool {
	return len(p.calendars) == 0 || slices.ContainsFunc(p.calendars, func(c *calendar) bool { return c.record.ID == calendarID })
}
