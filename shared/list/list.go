// Package list filters, groups and counts lists.
package list

import (
	"fmt"
	"slices"
)

// Keep gives the items that are wanted, or nil.
func Keep[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Drop gives a copy without the unwanted items. An emptied list is not nil, so JSON shows it as [].
func Drop[S ~[]T, T any](items S, unwanted func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}

// Without is Drop for the items that are among the others.
func Without[T comparable](items, others []T) []T {
	isOther := setOf(others)
	return Drop(items, func(item T) bool { return isOther[item] })
}

// Common is Drop for the items that are not among the others.
func Common[T comparable](items, others []T) []T {
	isOther := setOf(others)
	return Drop(items, func(item T) bool { return !isOther[item] })
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// AddNew appends those that are not there yet. It is for short lists.
func AddNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Groups puts the items with the same key together, the largest group first, and otherwise in their order.
func Groups[T any](items []T, keyOf func(T) string) (groups [][]T) {
	at := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, isKnown := at[key]; !isKnown {
			at[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], item)
	}
	slices.SortStableFunc(groups, func(a, b []T) int { return len(b) - len(a) })
	return groups
}

// Count is such as "1 message" or "2 messages".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
