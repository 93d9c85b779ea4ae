package calendar

import (
	"maps"
	"slices"
)

// repairs are the steps that give a series the wanted exceptions and no others. What a save
// of a whole series does to them is undocumented, so they are set afterwards. An occurrence is
// left alone if suits accepts it. notRestored counts those that are gone and cannot be brought back.
func (c eventChange) repairs(snapshot *seriesSnapshot, suits func(has, want fields) bool) (steps []itemWrite, notRestored int) {
	want := *c.Want
	if len(want.Rules) == 0 {
		return nil, 0
	}
	present := snapshot.byDay()
	scheduled := snapshot.scheduled(want.fields)
	for day := range scheduled {
		_, there := present[day]
		if !there && snapshot.covers(day) && !want.Exceptions.isDeleted(day) {
			notRestored++
		}
	}
	// The save can drop an occurrence that lay off the rule's dates. EventKit cannot add one, so
	// an occurrence that would be deleted anyway is moved there.
	var dropped []*fields
	for _, day := range want.Exceptions.days() {
		_, there := present[day]
		if !there && !scheduled[day] && want.Exceptions[day] != nil {
			dropped = append(dropped, want.Exceptions[day])
		}
	}
	keepsDates := c.keepsDates(snapshot.mac)
	// From the last to the first, since the id may stop working once the first is touched.
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(present))) {
		e := present[day]
		e.Rules = nil
		own, differs := want.Exceptions[day]
		if !differs && e.Detached && scheduled[day] {
			own = new(want.onDay(day, snapshot.mac))
		}
		unwanted := own == nil && (differs || e.Detached)
		if unwanted && len(dropped) > 0 {
			own = dropped[len(dropped)-1]
			dropped = dropped[:len(dropped)-1]
			unwanted = false
		}
		switch {
		case unwanted && keepsDates && e.Detached:
			// It may be one that macOS has filed under another date, so it stays.
		case unwanted:
			steps = append(steps, itemWrite{Target: e.target()})
		case own != nil && !suits(e.fields, *own):
			steps = append(steps, writeOfDifferences(e.target(), e.fields, *own, snapshot.mac))
		}
	}
	return steps, notRestored + len(dropped)
}
