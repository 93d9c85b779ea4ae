// Package e2e holds the tests and benchmarks of the whole product: chaos, leaks, the
// released file formats, and the table of `make bench`.
package e2e
