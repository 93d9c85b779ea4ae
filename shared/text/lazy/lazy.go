// Package lazy puts off work that a package would do as it starts. Every agent is the same
// program, so each would pay for all the others in memory and start-up time.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a constant pattern at its first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
