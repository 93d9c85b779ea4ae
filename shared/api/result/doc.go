// Package result holds what the tools return. Workers fill these types, and the front, the
// self-test and the commands read them.
//
// The JSON names are released: add fields, and never rename or remove one. `make generate`
// writes them into the reference and into testdata/released/results.txt.
package result
