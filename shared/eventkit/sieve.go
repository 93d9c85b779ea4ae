package eventkit

import "kairos/shared/text/fold"

// Sieve lets a script skip the items that a search cannot match. Describing an item takes
// some forty calls across the bridge, and reading its texts a few. It passes every item that
// matches and some that do not, so the search itself stays in Go.
type Sieve struct {
	Words   fold.Query      `json:"words"`
	Letters map[rune]string `json:"letters"`
}

// SieveFor is nil for the empty query.
func SieveFor(words fold.Query) *Sieve {
	if len(words) == 0 {
		return nil
	}
	return &Sieve{words, fold.SpelledOut}
}
