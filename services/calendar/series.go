package calendar

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"kairos/shared/eventkit"
)

// look is an event or a series as lookAt in event.js finds it. A nil look is one that is not there.
type look struct {
	// First is what the id gives: the first occurrence, though perhaps not once that was deleted or changed alone.
	First *event `json:"first"`
	// Sample is the first of the Regular occurrences, which are listed by their starts up to Until.
	Sample   *event  `json:"sample"`
	Regular  []int64 `json:"regular"`
	Detached []event `json:"detached"`
	Until    int64   `json:"until"`

	mac *time.Location
}

func (l *look) described() []*event {
	all := []*event{l.First, l.Sample}
	for i := range l.Detached {
		all = append(all, &l.Detached[i])
	}
	return slices.DeleteFunc(all, func(e *event) bool { return e == nil })
}

// head is the earliest occurrence, through which the whole series is written.
func (l *look) head() *event {
	all := l.described()
	if len(all) == 0 {
		return nil
	}
	return slices.MinFunc(all, func(a, b *event) int { return cmp.Compare(a.Occurrence, b.Occurrence) })
}

func (l *look) targetOf(e *event) target {
	if e == l.First {
		return target{ID: e.ID}
	}
	return e.target()
}

// pattern is an occurrence that has the series' own fields, if one is left.
func (l *look) pattern() *event {
	if head := l.head(); !head.Detached || l.Sample == nil {
		return head
	}
	return l.Sample
}

// dayOf is the day of an occurrence on the series' clocks. No rule repeats within a day.
func dayOf(occurrence int64, zone *time.Location) eventkit.Wall {
	return eventkit.WallOf(time.Unix(occurrence, 0).In(zone)).Midnight()
}

func (l *look) zone() *time.Location { return l.pattern().When.zone(l.mac) }

// occurrences lists them all in their scheduled order, or the single event.
func (l *look) occurrences() []event {
	if l == nil {
		return nil
	}
	if l.head().Occurrence == 0 {
		return []event{*l.head()}
	}
	all := slices.Clone(l.Detached)
	for _, at := range l.Regular {
		e, start := *l.Sample, at
		if e.When.Zone == "" {
			start = int64(eventkit.WallOf(time.Unix(at, 0).In(l.mac)))
		}
		if e.When.AllDay {
			start = int64(eventkit.Wall(start).Midnight())
		}
		e.Occurrence, e.When.Start, e.When.End = at, start, start+e.When.End-e.When.Start
		all = append(all, e)
	}
	slices.SortFunc(all, func(a, b event) int { return cmp.Compare(a.Occurrence, b.Occurrence) })
	return all
}

// byDay maps the scheduled days to their occurrences. Where a detached one claims a day that
// another has, its key is some seconds after midnight, so that neither is overlooked.
func (l *look) byDay() map[eventkit.Wall]event {
	days := map[eventkit.Wall]event{}
	if l == nil {
		return days
	}
	zone, all := l.zone(), l.occurrences()
	for _, detached := range []bool{false, true} {
		for _, e := range all {
			if e.Detached != detached {
				continue
			}
			key := dayOf(cmp.Or(e.Occurrence, e.When.wall(l.mac).In(zone).Unix()), zone)
			for detached && days[key].ID != "" {
				key++
			}
			days[key] = e
		}
	}
	return days
}

// keyOf is an occurrence's key in byDay.
func (l *look) keyOf(e event) eventkit.Wall {
	if e.Detached {
		for key, other := range l.byDay() {
			if other.Detached && other.Occurrence == e.Occurrence {
				return key
			}
		}
	}
	return dayOf(e.Occurrence, l.zone())
}

// strays are the detached occurrences that stand for none of the rule's dates: added dates, or
// moved ones whose first date macOS does not tell.
func (l *look) strays() (strays []event) {
	if len(l.Detached) == 0 {
		return nil
	}
	scheduled := l.scheduled(l.whole().fields)
	for day, e := range l.byDay() {
		if e.Detached && !scheduled[day] {
			strays = append(strays, e)
		}
	}
	return strays
}

// hasUnplaced reports a stray that is known only by its present start.
func (l *look) hasUnplaced() bool {
	return slices.ContainsFunc(l.strays(), func(e event) bool { return e.goesByItsStart(l.mac) })
}

func (e event) goesByItsStart(mac *time.Location) bool {
	start, _ := e.When.instants(mac)
	return e.Detached && e.Occurrence == start.Unix()
}

// skips reports that the clocks skip the series' time on this day, so that its occurrence begins later.
func (l *look) skips(day eventkit.Wall) bool {
	usual := l.pattern().When.wall(l.mac)
	scheduled := day + usual - usual.Midnight()
	return !l.pattern().When.AllDay && eventkit.WallOf(scheduled.In(l.zone())) != scheduled
}

// scheduled lists the days that a series' rules give, as far as this look reaches.
func (l *look) scheduled(series fields) map[eventkit.Wall]bool {
	days := map[eventkit.Wall]bool{}
	for _, start := range series.Rules.Dates(series.When.wall(l.mac), eventkit.Wall(l.Until)+2*eventkit.Day) {
		days[start.Midnight()] = true
	}
	return days
}

// covers leaves out the last days, where zones and the end of the search blur.
func (l *look) covers(day eventkit.Wall) bool { return day < eventkit.Wall(l.Until)-2*eventkit.Day }

// state is a single event, one occurrence or a whole series, as a change finds or leaves it.
type state struct {
	// ID is the public id of the occurrence, or else the id of the event or series.
	ID         string `json:"id,omitempty"`
	Modified   int64  `json:"modified,omitempty"`
	fields     `json:"fields"`
	Exceptions exceptions `json:"exceptions,omitempty"`
}

// exceptions holds, by scheduled day, the occurrences that differ from their series. Deleted ones are nil.
type exceptions map[eventkit.Wall]*fields

func (x exceptions) days() []eventkit.Wall { return slices.Sorted(maps.Keys(x)) }

func (l *look) alone(e event) *state {
	e.Rules = nil
	return &state{ID: e.publicID(l.mac), Modified: e.Modified, fields: e.fields}
}

// whole is the event, or the series with its exceptions.
func (l *look) whole() *state {
	if l == nil {
		return nil
	}
	head, pattern := l.head(), l.pattern()
	whole := &state{ID: head.ID, Modified: pattern.Modified, fields: pattern.fields, Exceptions: exceptions{}}
	if head.Occurrence == 0 {
		return whole
	}
	if pattern != head {
		whole.When = pattern.on(dayOf(head.Occurrence, l.zone()), l.mac).When
	}
	present, scheduled := l.byDay(), l.scheduled(whole.fields)
	for day := range scheduled {
		if _, there := present[day]; !there && l.covers(day) {
			whole.Exceptions[day] = nil
		}
	}
	for day, e := range present {
		if e.Rules = nil; e.Detached && (!scheduled[day] || !e.same(whole.on(day, l.mac), l.mac)) {
			whole.Exceptions[day] = &e.fields
		}
	}
	return whole
}

// carried gives the exceptions from a day on, for the series as want describes it. They move
// with it and take over the fields that they did not override. Those off new dates are counted as lost.
func (x exceptions) carried(from, want fields, mac *time.Location) (kept exceptions, lost int) {
	kept = exceptions{}
	if len(x) == 0 {
		return kept, 0
	}
	first, days := from.When.wall(mac).Midnight(), x.days()
	step := want.When.wall(mac).Midnight() - first
	scheduled := want.Rules.Dates(want.When.wall(mac), days[len(days)-1]+step+eventkit.Day)
	keepsDates := from.sameDates(want, mac)
	for _, day := range days {
		switch own := x[day]; {
		case day < first:
		case len(want.Rules) == 0 || !keepsDates && !slices.ContainsFunc(scheduled, func(start eventkit.Wall) bool { return start.Midnight() == day+step }):
			lost++
		case own == nil:
			kept[day+step] = nil
		default:
			kept[day+step] = new(want.on(day+step, mac).overridden(*own, own.differences(from.on(day, mac), mac)))
		}
	}
	return kept, lost
}

func (f fields) sameDates(other fields, mac *time.Location) bool {
	return f.When.same(other.When) && f.Rules.Same(other.Rules, f.When.wall(mac))
}

func (f fields) overridden(by fields, names []string) fields {
	for _, name := range names {
		switch name {
		case "title":
			f.Title = by.Title
		case "notes":
			f.Notes = by.Notes
		case "url":
			f.URL = by.URL
		case "alarms":
			f.Alarms = by.Alarms
		case "place":
			f.Place = by.Place
		case "when":
			f.When = by.When
		case "availability":
			if f.Availability >= 0 {
				f.Availability = max(0, by.Availability)
			}
		}
	}
	return f
}
