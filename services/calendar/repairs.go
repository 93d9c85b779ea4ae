package calendar

import (
	"maps"
	"slices"
)

// repairs are the steps that give a series the wanted exceptions and no others. What a save
// of a whole series does to them is undocumented, so they are set afterwards. An occurrence is
// left alone if it suits. missing counts those that are gone and cannot be brought back.
func (c eventChange) repairs(l *look, suits func(has, want fields) bool) (steps []step, missing int) {
	want := *c.Want
	if len(want.Rules) == 0 {
		return nil, 0
	}
	present, scheduled := l.byDay(), l.scheduled(want.fields)
	for day := range scheduled {
		own, differs := want.Exceptions[day]
		if _, there := present[day]; !there && l.covers(day) && (!differs || own != nil) {
			missing++
		}
	}
	// An occurrence off the rule's dates that the save dropped is made again from one that is spare.
	var dropped []*fields
	for _, day := range want.Exceptions.days() {
		if _, there := present[day]; !there && !scheduled[day] && want.Exceptions[day] != nil {
			dropped = append(dropped, want.Exceptions[day])
		}
	}
	keepsDates := c.keepsDates(l.mac)
	// From the last to the first, since the id may stop working once the first is touched.
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(present))) {
		e := present[day]
		e.Rules = nil
		own, differs := want.Exceptions[day]
		if !differs && e.Detached && scheduled[day] {
			own = new(want.on(day, l.mac))
		}
		spare := own == nil && (differs || e.Detached)
		if last := len(dropped) - 1; spare && last >= 0 {
			own, dropped, spare = dropped[last], dropped[:last], false
		}
		switch {
		case spare && keepsDates && e.Detached:
			// It may be one that macOS has filed under another date, so it stays.
		case spare:
			steps = append(steps, step{Target: e.target()})
		case own != nil && !suits(e.fields, *own):
			steps = append(steps, saving(e.target(), e.fields, *own, l.mac))
		}
	}
	return steps, missing + len(dropped)
}
