package jxa

import (
	"fmt"
	"strings"
	"time"
)

// The prices of Apple Events, fitted to measurements on real Macs.
const (
	eventCost     = 15 * time.Millisecond
	columnCost    = 100 * time.Microsecond
	countCost     = 10 * time.Microsecond
	referenceCost = 2 * time.Millisecond
	whoseCost     = 700 * time.Microsecond
	launchCost    = 3 * time.Second
)

// many is what a collection resolves to; its items can be collections again.
type many []any

// resolve finds the value or the objects that a specifier names now.
func (e *Event) resolve(sp *specifier) (any, error) {
	switch sp.form {
	case formObject:
		return sp.object, nil
	case formNew, formIt:
		return nil, ErrNoSuchObject
	case formProperty, formElements:
		parent, err := e.resolve(sp.parent)
		if err != nil {
			return nil, err
		}
		if items, ok := parent.(many); ok && len(items) == 0 && sp.app.failsEmpty(sp.parent.name) {
			return nil, ErrNoSuchObject
		}
		// A nested column, as in people.phones.value, is one column: only its last step is charged.
		cost := columnCost
		if sp.form == formElements {
			cost = 0
		}
		return e.each(parent, cost, func(o Object) (any, error) { return e.member(o, sp) })
	case formKey:
		if found, ok, err := e.find(sp); ok || err != nil {
			return found, err
		}
	case formIndex, formRange, formWhose:
	}
	parent, err := e.resolve(sp.parent)
	if err != nil {
		return nil, err
	}
	items, ok := parent.(many)
	if !ok {
		return nil, ErrNoSuchObject
	}
	return e.pick(sp, items)
}

// each goes through a collection, at a cost for each item. Collections within it cost a column.
func (e *Event) each(value any, cost time.Duration, do func(Object) (any, error)) (any, error) {
	switch v := value.(type) {
	case Object:
		return do(v)
	case many:
		defer func(was bool) { e.Bulk = was }(e.Bulk)
		e.Bulk = true
		e.Rows = len(v)
		e.Spend(time.Duration(len(v)) * cost)
		results := make(many, len(v))
		for i, item := range v {
			var err error
			if results[i], err = e.each(item, columnCost, do); err != nil {
				return nil, err
			}
		}
		return results, nil
	}
	return nil, ErrNoSuchObject
}

func (e *Event) member(o Object, sp *specifier) (any, error) {
	if elements, ok := o.Class().Elements[sp.name]; ok {
		// A harsh nested column costs three plain ones, of which the usual prices have about two rows.
		if price := o.Class().HarshColumn; e.Bulk && price != nil && e.Mac.Harsh() {
			e.Spend(max(0, 3*price(sp.name)-2*columnCost))
		}
		objects, err := elements.List(e, o)
		items := make(many, len(objects))
		for i, object := range objects {
			items[i] = object
		}
		return items, err
	}
	if price := o.Class().HarshColumn; e.Bulk && price != nil && e.Mac.Harsh() {
		e.Spend(max(0, price(sp.name)-columnCost))
	}
	return e.property(o, sp.name)
}

func (e *Event) property(o Object, name string) (any, error) {
	class := o.Class()
	if property, ok := class.Properties[name]; ok {
		return property.Get(e, o)
	}
	switch name {
	case "class":
		return class.Name, nil
	case "properties":
		all := Record{"pcls": class.Name}
		for name, property := range class.Properties {
			all[name], _ = property.Get(e, o) // one that fails alone is missing here
		}
		return all, nil
	}
	return nil, ErrCoercion
}

// find uses an app's own look-up by id or name, where it has one.
func (e *Event) find(sp *specifier) (found any, handled bool, err error) {
	if sp.parent.form != formElements {
		return nil, false, nil
	}
	container, err := e.resolve(sp.parent.parent)
	in, single := container.(Object)
	if err != nil || !single || in.Class().Elements[sp.parent.name].Find == nil {
		return nil, false, err
	}
	object, siblings := in.Class().Elements[sp.parent.name].Find(e, in, sp.name, sp.value)
	if object == nil {
		return nil, true, ErrNoSuchObject
	}
	e.chargePick(object, siblings, 1)
	return object, true, nil
}

func (e *Event) chargePick(item any, siblings, picked int) {
	if object, ok := item.(Object); ok && object.Class().PickCost != nil {
		e.Spend(time.Duration(picked)*(object.Class().PickCost(siblings, e.Mac.Harsh())+eventCost) - eventCost)
	}
}

func (e *Event) pick(sp *specifier, items many) (any, error) {
	if sp.form == formWhose {
		return e.filter(items, sp.value)
	}
	if sp.form == formKey {
		for _, item := range items {
			object, ok := item.(Object)
			if !ok {
				break
			}
			if value, err := e.property(object, sp.name); err == nil && strings.EqualFold(fmt.Sprint(value), fmt.Sprint(sp.value)) {
				e.chargePick(item, len(items), 1)
				return item, nil
			}
		}
		return nil, ErrNoSuchObject
	}
	first, ok := sp.value.(int)
	if !ok {
		return nil, ErrCoercion
	}
	last := sp.last
	if sp.form == formIndex {
		last = first
	}
	if first < 0 {
		first += len(items)
	}
	if last < 0 {
		last += len(items)
	}
	// A range includes its last index and is never clamped.
	if first < 0 || last < first || last >= len(items) {
		return nil, ErrBadIndex
	}
	e.chargePick(items[first], len(items), last-first+1)
	if sp.form == formIndex {
		return items[first], nil
	}
	return items[first : last+1], nil
}

// resolveAll replaces the specifiers in a command's parameter.
func (e *Event) resolveAll(value any) (any, error) {
	var err error
	switch v := value.(type) {
	case *specifier:
		resolved, err := e.resolve(v)
		if items, ok := resolved.(many); ok {
			return []any(items), err
		}
		return resolved, err
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = e.resolveAll(v[i])
		}
	case Record:
		for name := range v {
			if v[name], err = e.resolveAll(v[name]); err != nil {
				break
			}
		}
	}
	return value, err
}
