// Package proof holds the tests and benchmarks of the whole product: chaos, leaks, the
// released file formats, and the table of `make bench`.
package proof
