// Package order sorts slices of structs. slices.SortFunc would be compiled anew for each struct,
// at 20 kB a time, and the agents keep their program in memory. Pointers and strings share one copy.
package order

import "sort"

// By is slices.SortFunc.
func By[T any](items []T, compare func(a, b T) int) {
	sort.Slice(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}

// StableBy is By, and keeps equal items in their order.
func StableBy[T any](items []T, compare func(a, b T) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}
