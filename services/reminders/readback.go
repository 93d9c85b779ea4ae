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
func (p viewpoint) storableStart(f fields) date {
	bothAreDays := !f.Start.HasTime && !f.Due.HasTime
	if !f.Start.isSet() || !f.Due.isSet() || bothAreDays {
		return f.Start
	}
	local := eventkit.LocalTimeOf(p.moment(f.Start).Time.In(p.zone(f.Due)))
	// Floating midnight reads back as a day.
	return date{local, f.Due.Zone != "" || local != local.Midnight(), f.Due.Zone}
}

// instant does not depend on the call's zone, as moment does for a day.
func (p viewpoint) instant(d date) time.Time { return d.Local.In(p.zone(d)) }

func (p viewpoint) sameMinute(a, b date) bool {
	return a.isSet() == b.isSet() && p.instant(a).Sub(p.instant(b)).Abs() < time.Minute
}

// lacks names the fields of f in which something of want is absent. What the Mac added does not count.
func (p viewpoint) lacks(f, want fields) []string {
	var anchor int64
	if want.Due.isSet() {
		anchor = p.instant(want.Due).Unix()
	}
	holdsDue := f.Due.HasTime == want.Due.HasTime && p.sameMinute(f.Due, want.Due) &&
		(len(want.Rules) == 0 || eventkit.SameClocks(p.zone(f.Due), p.zone(want.Due), p.instant(want.Due), seriesYears))
	return append(f.Lacks(want.Item, want.Due.Local, anchor), eventkit.NamesWhere(ownFields,
		!holdsDue, want.Start.isSet() && !p.sameMinute(f.Start, want.Start), f.priority() != want.priority(), f.Completed != want.Completed)...)
}

// unlike names the fields that differ in more than spelling.
func (p viewpoint) unlike(a, b fields) []string {
	names := append(p.lacks(a, b), p.lacks(b, a)...)
	if !eventkit.SameClocks(p.zone(a.Due), p.zone(b.Due), p.instant(a.Due), 0) {
		names = append(names, "due")
	}
	return names
}

// alike leaves aside a start that only repeats the due date, which a sync can add at any time.
func (p viewpoint) alike(a, b fields) bool {
	for _, f := range []*fields{&a, &b} {
		if p.sameMinute(f.Start, f.Due) {
			f.Start = date{}
		}
	}
	return len(p.unlike(a, b)) == 0
}

// missing names what a write of want over before, which is nil for a new reminder, failed at.
func (p viewpoint) missing(now, want fields, before *reminder) []string {
	found := eventkit.Comparison{Lacking: p.lacks(now, want), Unlike: p.unlike(now, want)}
	if before != nil {
		found.Asked, found.Moved = before.differences(want), before.differences(now)
	}
	return found.Missing()
}

// adjusted tells how what was stored differs from what was asked for.
func (c reminderChange) adjusted(stored fields, p viewpoint) []result.Adjustment {
	asked := *c.Want
	if c.AskedStart.isSet() {
		asked.Start = c.AskedStart
	}
	return eventkit.Adjusted(p.show(reminder{fields: asked}, c.listAfter()), p.show(reminder{fields: stored}, c.listAfter()), previewed...)
}
