package calendar

import (
	"slices"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/list"
)

// seriesYears is how long a series' zone must show the same times as the wanted one.
const seriesYears = 3

func (w when) instants(mac *time.Location) (start, end time.Time) {
	if w.Zone == "" {
		return eventkit.LocalTime(w.Start).In(mac), eventkit.LocalTime(w.End).In(mac)
	}
	return time.Unix(w.Start, 0), time.Unix(w.End, 0)
}

func (w when) same(other when) bool {
	return w.AllDay == other.AllDay && w.Start == other.Start && w.End == other.End && eventkit.SameZone(w.Zone, other.Zone)
}

// holds reports the same start and end as want, to the minute. The zones must agree only for a series.
func (w when) holds(want when, repeats bool, mac *time.Location) bool {
	start, end := w.instants(mac)
	wantStart, wantEnd := want.instants(mac)
	return w.AllDay == want.AllDay && start.Sub(wantStart).Abs() < time.Minute && end.Sub(wantEnd).Abs() < time.Minute &&
		(!repeats || eventkit.SameClocks(w.zone(mac), want.zone(mac), start, seriesYears))
}

// incompleteFields names the fields in which something of want is absent. What the Mac added does not count.
func (f fields) incompleteFields(want fields, mac *time.Location) []string {
	repeats := len(want.Rules) > 0
	var anchor int64
	if !repeats {
		start, _ := want.When.instants(mac)
		anchor = start.Unix()
	}
	// A calendar without availability counts an event as busy.
	return append(f.IncompleteFields(want.Item, want.When.localStart(mac), anchor), eventkit.NamesWhere(eventFields,
		!f.Place.Holds(want.Place), want.Availability >= 0 && max(0, f.Availability) != want.Availability, !f.When.holds(want.When, repeats, mac))...)
}

// differencesInMeaning names the fields that differ in more than spelling.
func (f fields) differencesInMeaning(other fields, mac *time.Location) []string {
	names := append(f.incompleteFields(other, mac), other.incompleteFields(f, mac)...)
	start, _ := f.When.instants(mac)
	if (f.When.Zone == "") != (other.When.Zone == "") || !eventkit.SameClocks(f.When.zone(mac), other.When.zone(mac), start, 0) {
		names = append(names, "when")
	}
	return names
}

func (f fields) sameInMeaning(other fields, mac *time.Location) bool {
	return len(f.differencesInMeaning(other, mac)) == 0
}

// failedFields names the fields that a write of want did not store. before is nil for a new event.
func (f fields) failedFields(want fields, before *fields, mac *time.Location) []string {
	found := eventkit.Comparison{Lacking: f.incompleteFields(want, mac), Different: f.differencesInMeaning(want, mac)}
	if before != nil {
		found.ToChange = before.differences(want, mac)
		found.Changed = before.differences(f, mac)
	}
	return found.FailedFields()
}

// failedFields names the fields that the change failed to write. macOS picks its own availability and
// alerts for an event that is new, or becomes all-day or timed. That is accepted unless the call named them.
func (c eventChange) failedFields(current fields, mac *time.Location) []string {
	want := c.Want.fields
	if c.Before == nil {
		if !c.AsksAvailability {
			want.Availability = current.Availability
		}
		return current.failedFields(want, nil, mac)
	}
	before := c.presentFields(mac)
	if before.When.AllDay != want.When.AllDay {
		asked := before.differences(want, mac)
		if !slices.Contains(asked, "alarms") && !c.AsksAlerts {
			want.Alarms = list.Drop(want.Alarms, eventkit.Alarm.IsRelative)
			before.Alarms = want.Alarms
		}
		if !slices.Contains(asked, "availability") && !c.AsksAvailability {
			want.Availability = current.Availability
			before.Availability = current.Availability
		}
	}
	return current.failedFields(want, &before, mac)
}

// adjusted tells how what was stored differs from what was wanted.
func (c eventChange) adjusted(stored fields, zones callZones) []result.Adjustment {
	if stored.Rules.Same(c.Want.Rules, c.Want.When.localStart(zones.mac)) {
		stored.Rules = c.Want.Rules // Kairos itself may have written them in other words
	}
	return eventkit.Adjusted(zones.resultIn(event{fields: c.Want.fields}, c.Calendar), zones.resultIn(event{fields: stored}, c.Calendar), previewFields...)
}
