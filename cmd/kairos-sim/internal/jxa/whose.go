package jxa

import (
	"cmp"
	"strings"
	"time"
)

// filter searches anew at every read through a whose, as the apps do.
func (e *Event) filter(items many, filter any) (any, error) {
	defer func(was bool) { e.Bulk = was }(e.Bulk)
	e.Bulk = true
	found := many{}
	for _, item := range items {
		object, ok := item.(Object)
		if !ok {
			return nil, ErrCoercion
		}
		search := search{Event: e, object: object}
		matches, err := search.all(filter)
		if err != nil {
			return nil, err
		}
		e.Spend(search.cost)
		if matches {
			found = append(found, item)
		}
	}
	return found, nil
}

// search tests one object, at the price of its dearest property.
type search struct {
	*Event
	object Object
	cost   time.Duration
}

func (s *search) all(filter any) (bool, error) {
	terms, ok := filter.(Record)
	if !ok {
		return false, ErrCoercion
	}
	result := true
	for name, operand := range terms {
		matches, err := s.term(name, operand)
		if err != nil {
			return false, err
		}
		result = result && matches
	}
	return result, nil
}

func (s *search) term(name string, operand any) (bool, error) {
	list, _ := operand.([]any)
	switch name {
	case "_match":
		if len(list) == 2 {
			if it, ok := list[0].(*specifier); ok {
				return s.test(it.name, list[1])
			}
		}
		return false, ErrCoercion
	case "_and", "_or", "_not":
		if len(list) < 2 && name != "_not" || name == "_or" && s.object.Class().NoOr {
			return false, ErrCoercion
		}
		hits := 0
		for _, term := range list {
			matches, err := s.all(term)
			if err != nil {
				return false, err
			}
			if matches {
				hits++
			}
		}
		return map[string]bool{"_and": hits == len(list), "_or": hits > 0, "_not": hits == 0}[name], nil
	}
	if s.object.Class().Properties[name].Enumerated {
		return false, ErrCoercion
	}
	return s.test(name, operand)
}

func (s *search) test(name string, operand any) (bool, error) {
	s.cost = max(s.cost, whoseCost)
	if s.object.Class().WhoseCost != nil {
		s.cost = max(s.cost, s.object.Class().WhoseCost(name))
	}
	value, err := s.property(s.object, name)
	if err != nil {
		return false, err
	}
	operators, ok := operand.(Record)
	if !ok {
		operators = Record{"_equals": operand}
	}
	for operator, wanted := range operators {
		if holds, err := holds(operator, value, wanted); !holds || err != nil {
			return false, err
		}
	}
	return true, nil
}

func holds(operator string, value, wanted any) (bool, error) {
	if moment, ok := value.(time.Time); value == nil || wanted == nil || ok && moment.IsZero() {
		return value == wanted, nil
	}
	if text, ok := value.(string); ok {
		part, isText := wanted.(string)
		if test := map[string]func(string, string) bool{"_contains": strings.Contains, "_beginsWith": strings.HasPrefix, "_endsWith": strings.HasSuffix}[operator]; test != nil && isText {
			return test(strings.ToLower(text), strings.ToLower(part)), nil
		}
	}
	order, ok := compare(value, wanted)
	if !ok {
		return false, ErrCoercion
	}
	switch operator {
	case "_equals", "=":
		return order == 0, nil
	case "_greaterThan", ">":
		return order > 0, nil
	case "_greaterThanEquals", ">=":
		return order >= 0, nil
	case "_lessThan", "<":
		return order < 0, nil
	case "_lessThanEquals", "<=":
		return order <= 0, nil
	}
	return false, ErrCoercion
}

func compare(a, b any) (order int, ok bool) {
	switch left := a.(type) {
	case string:
		right, ok := b.(string)
		return strings.Compare(strings.ToLower(left), strings.ToLower(right)), ok
	case time.Time:
		right, ok := b.(time.Time)
		return left.Compare(right), ok
	case bool:
		if right, ok := b.(bool); left != right || !ok {
			return 1, ok
		}
		return 0, true
	}
	left, leftOK := number(a)
	right, rightOK := number(b)
	return cmp.Compare(left, right), leftOK && rightOK
}

func number(value any) (float64, bool) {
	if whole, ok := value.(int); ok {
		return float64(whole), true
	}
	fraction, ok := value.(float64)
	return fraction, ok
}
