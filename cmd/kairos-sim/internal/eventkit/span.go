package eventkit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

const thisEvent = 0

func detachedID(series string, slot time.Time) string {
	return fmt.Sprintf("%s/RID=%d", series, slot.Unix()-978307200)
}

func (s *store) SaveEventSpanError(script *jxa.Script, e *event, span int, out *jxa.ErrorOut) (bool, error) {
	return s.SaveEventSpanCommitError(script, e, span, true, out)
}

func (s *store) RemoveEventSpanError(script *jxa.Script, e *event, span int, out *jxa.ErrorOut) (bool, error) {
	return s.RemoveEventSpanCommitError(script, e, span, true, out)
}

// seriesOf is the stored series of an occurrence, or the stored single event.
func (db *Database) seriesOf(e *event) *eventRecord {
	return cmp.Or(db.event(e.record.Series), db.event(e.record.ID))
}

func (s *store) eventRefusal(e *event, series *eventRecord) int {
	if series != nil && s.refusal(events, series.CalendarID) != 0 {
		return s.refusal(events, series.CalendarID)
	}
	switch code := s.refusal(events, e.record.CalendarID); {
	case code != 0:
		return code
	case e.start.IsZero():
		return errNoStart
	case e.end.IsZero():
		return errNoEnd
	case e.end.Before(e.start):
		return errInverted
	case slices.ContainsFunc(e.rules, func(r *rule) bool {
		return e.end.Sub(e.start) > time.Duration(r.data.Interval*[...]int{1, 7, 31, 366}[r.data.Frequency])*day+time.Hour
	}):
		return errLongerThanRule
	}
	return 0
}

// SaveEventSpanCommitError re-creates an event that was deleted meanwhile, and answers false
// without an error when nothing changed.
func (s *store) SaveEventSpanCommitError(script *jxa.Script, e *event, span int, commit bool, out *jxa.ErrorOut) (bool, error) {
	if e.store != s {
		return false, errOtherStore
	}
	db := s.db
	series := db.seriesOf(e)
	if code := s.eventRefusal(e, series); code != 0 {
		return fail(out, code), nil
	}
	record, slot := e.stored(), e.slot
	if same(record, db.event(record.ID)) && slot.Equal(cmp.Or(record.Replaces, record.Start)) {
		return false, nil
	}
	record.Modified = db.mac.Now().UTC()
	var change func()
	switch {
	case series == nil:
		db.identify(record)
		change = func() { db.events = append(db.events, record) }
	case series.Rules != nil && span == thisEvent:
		if record.CalendarID != series.CalendarID || record.Series == "" && !sameRules(e, series, db) {
			return fail(out, errInvalidSpan), nil
		}
		record.ID = detachedID(series.ID, slot)
		record.Series = series.ID
		record.Replaces = slot
		record.Rules = nil
		record.Excluded = nil
		change = func() { db.put(record.ID, record) }
	default:
		change = db.carryOn(series, slot, record)
	}
	e.record = *record
	return s.write(script, events, commit, db.notifying(record, change)), nil
}

func sameRules(e *event, series *eventRecord, db *Database) bool {
	return same(e.rules, each(series.Rules, func(data ruleData) *rule { return readRule(data, db.zoneOf(series)) }))
}

func (db *Database) notifying(record *eventRecord, change func()) func() {
	return func() {
		change()
		if len(record.Attendees) > 0 {
			db.mac.Stats.Invitations++
		}
	}
}

func (db *Database) identify(record *eventRecord) {
	record.UID = db.newID()
	record.Created = record.Modified
	record.ID = db.calendar(record.CalendarID).source.id + ":" + record.UID
}

func (db *Database) put(id string, record *eventRecord) {
	if stored := db.event(id); stored != nil {
		*stored = *record
	} else {
		db.events = append(db.events, record)
	}
}

// carryOn makes record the series from a slot on. From a later slot, that splits the series.
func (db *Database) carryOn(series *eventRecord, slot time.Time, record *eventRecord) (change func()) {
	if record.Series != "" && series.Rules != nil {
		record.ID = series.ID
		record.Series = ""
		record.Replaces = time.Time{}
		if record.Rules == nil {
			record.Rules = series.Rules
		}
	}
	splits := series.Rules != nil && slot.After(series.Start)
	if splits || db.calendar(record.CalendarID).source != db.calendar(series.CalendarID).source {
		db.identify(record)
	}
	if splits && same(record.Rules, series.Rules) && series.Rules[0].Count > 0 && db.choice("split_count") == "divided" {
		record.Rules = slices.Clone(record.Rules)
		record.Rules[0].Count -= len(where(series.scheduled(series.Start, slot), slot.After))
	}
	keeps := record.Rules != nil && db.choice("exceptions") == "kept"
	shift := func(t time.Time) time.Time {
		return inZone(wall(t.In(slot.Location())).Add(wall(record.Start).Sub(wall(slot))), record.Start.Location())
	}
	record.Excluded = nil
	if keeps {
		record.Excluded = each(where(series.Excluded, func(t time.Time) bool { return !t.Before(slot) }), shift)
	}
	return func() {
		for _, alone := range db.detached(series) {
			if keeps && !alone.Replaces.Before(slot) {
				alone.Replaces = shift(alone.Replaces)
				alone.CalendarID = record.CalendarID
				alone.UID = record.UID
				alone.Series = record.ID
				alone.ID = detachedID(record.ID, alone.Replaces)
			} else if !alone.Replaces.Before(slot) {
				db.remove(alone)
			}
		}
		if splits {
			db.truncate(series, slot)
			db.events = append(db.events, record)
		} else {
			*series = *record
		}
	}
}

func (db *Database) remove(record *eventRecord) {
	db.events = slices.DeleteFunc(db.events, func(e *eventRecord) bool { return e == record || e.Series == record.ID })
}

// truncate ends a series before a slot.
func (db *Database) truncate(series *eventRecord, slot time.Time) {
	series.Rules = each(series.Rules, func(rule ruleData) ruleData {
		rule.Count = 0
		rule.Until = wall(slot.In(series.Start.Location())).Add(-time.Second)
		return rule
	})
	series.Excluded = where(series.Excluded, slot.After)
	series.Modified = db.mac.Now().UTC()
	db.events = slices.DeleteFunc(db.events, func(e *eventRecord) bool { return e.Series == series.ID && !e.Replaces.Before(slot) })
	if len(db.regular(series, series.Start, slot))+len(db.detached(series)) == 0 {
		db.remove(series)
	}
}

func (s *store) RemoveEventSpanCommitError(script *jxa.Script, e *event, span int, commit bool, out *jxa.ErrorOut) (bool, error) {
	if e.store != s {
		return false, errOtherStore
	}
	db := s.db
	series := db.seriesOf(e)
	record := e.record
	slot := e.slot
	if series == nil {
		return false, nil
	}
	if code := s.refusal(events, series.CalendarID); code != 0 {
		return fail(out, code), nil
	}
	// After its removal an event keeps only its id.
	e.record = eventRecord{itemRecord: itemRecord{ID: record.ID}}
	e.alarms = nil
	e.rules = nil
	e.place = nil
	return s.write(script, events, commit, db.notifying(&record, func() {
		switch {
		case series.Rules != nil && span == thisEvent:
			series.Excluded = append(slices.Clip(series.Excluded), slot)
			series.Modified = db.mac.Now().UTC()
			db.events = slices.DeleteFunc(db.events, func(e *eventRecord) bool { return e.Series == series.ID && e.Replaces.Equal(slot) })
		case series.Rules != nil && slot.After(series.Start):
			db.truncate(series, slot)
		default:
			db.remove(series)
		}
	})), nil
}
