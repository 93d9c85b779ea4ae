// Package list filters and counts lists.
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

// Count is such as "1 message" or "2 messages".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
