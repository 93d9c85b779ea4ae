package reminders

import (
	"time"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
)

// seriesYears is how long a repeating reminder's zone must show the same times as the wanted one.
const seriesYears = 3

func (d date) same(other date) bool {
	return d.Local == other.Local && d.HasTime == other.HasTime && eventkit.SameZone(d.Zone, other.Zone)
}

// storableStart gives the start in the form and zone of the due date. A reminder has one zone,
// and any other start would move the due date into its own, or strip its time.
func (zones callZones) storableStart(f fields) date {
	bothAreDays := !f.Start.HasTime && !f.Due.HasTime
	if !f.Start.isSet() || !f.Due.isSet() || bothAreDays {
		return f.Start
	}
	local := eventkit.LocalTimeOf(zones.momentInCallZone(f.Start).Time.In(zones.zone(f.Due)))
	// Floating midnight reads back as a day.
	return date{local, f.Due.Zone != "" || local != local.Midnight(), f.Due.Zone}
}

// instant is for comparing dates: it is the same whatever the call's zone.
func (zones callZones) instant(d date) time.Time { return d.Local.In(zones.zone(d)) }

func (zones callZones) sameMinute(a, b date) bool {
	return a.isSet() == b.isSet() && zones.instant(a).Sub(zones.instant(b)).Abs() < time.Minute
}

// incompleteFields names the fields of f in which something of want is absent. What the Mac added does not count.
func (zones callZones) incompleteFields(f, want fields) []string {
	var anchor int64
	if want.Due.isSet() {
		anchor = zones.instant(want.Due).Unix()
	}
	holdsDue := f.Due.HasTime == want.Due.HasTime && zones.sameMinute(f.Due, want.Due) &&
		(len(want.Rules) == 0 || eventkit.SameClocks(zones.zone(f.Due), zones.zone(want.Due), zones.instant(want.Due), seriesYears))
	return append(f.IncompleteFields(want.Item, want.Due.Local, anchor), eventkit.NamesWhere(reminderFields,
		!holdsDue, want.Start.isSet() && !zones.sameMinute(f.Start, want.Start), f.priority() != want.priority(), f.Completed != want.Completed)...)
}

// differencesInMeaning names the fields that differ in more than spelling.
func (zones callZones) differencesInMeaning(a, b fields) []string {
	names := append(zones.incompleteFields(a, b), zones.incompleteFields(b, a)...)
	if !eventkit.SameClocks(zones.zone(a.Due), zones.zone(b.Due), zones.instant(a.Due), 0) {
		names = append(names, "due")
	}
	return names
}

// sameInMeaning leaves aside a start that only repeats the due date, which a sync can add at any time.
func (zones callZones) sameInMeaning(a, b fields) bool {
	for _, f := range []*fields{&a, &b} {
		if zones.sameMinute(f.Start, f.Due) {
			f.Start = date{}
		}
	}
	return len(zones.differencesInMeaning(a, b)) == 0
}

// failedFields names the fields that a write of want did not store. before is nil for a new reminder.
func (zones callZones) failedFields(current, want fields, before *reminder) []string {
	found := eventkit.Comparison{Lacking: zones.incompleteFields(current, want), Different: zones.differencesInMeaning(current, want)}
	if before != nil {
		found.ToChange = before.differences(want)
		found.Changed = before.differences(current)
	}
	return found.FailedFields()
}

// adjusted tells how what was stored differs from what was asked for.
func (c reminderChange) adjusted(stored fields, zones callZones) []result.Adjustment {
	asked := *c.Want
	if c.AskedStart.isSet() {
		asked.Start = c.AskedStart
	}
	return eventkit.Adjusted(zones.resultIn(reminder{fields: asked}, c.listAfter()), zones.resultIn(reminder{fields: stored}, c.listAfter()), previewFields...)
}
