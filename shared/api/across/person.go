package across

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"kairos/shared/dates"
	"kairos/shared/text/fold"
)

// Person asks what an app holds about someone. Name is never empty.
type Person struct {
	Name     string `json:"name"`
	Nickname string `json:"nickname,omitempty"`
	// Addresses are in lower case.
	Addresses []string `json:"addresses,omitempty"`
}

// PersonWindow is where meetings and mail are looked for: a year to either side.
func PersonWindow(now time.Time) dates.Range {
	return dates.Range{Since: dates.DayStart(now, -365), Until: dates.DayStart(now, 366)}
}

// HasAddress compares whole addresses: ines@ is not martines@.
func (p Person) HasAddress(address string) bool {
	return slices.Contains(p.Addresses, strings.ToLower(address))
}

// Is reports whether the party has one of the person's addresses, or their whole name.
func (p Person) Is(party Party) bool {
	return p.HasAddress(party.Address) || p.IsNamedIn(party.Name)
}

// IsNamedIn reports whether the texts hold every word of the person's name.
func (p Person) IsNamedIn(texts ...string) bool { return holdsWords(p.Name, texts) }

// ShortNames are what people are written down by: the nickname, and the first name.
func (p Person) ShortNames() []string {
	first, _, _ := strings.Cut(strings.TrimSpace(p.Name), " ")
	return slices.Compact([]string{cmp.Or(p.Nickname, first), first})
}

// IsMentionedIn reports whether the texts hold one of the short names. Callers list what
// IsNamedIn finds before what only this finds.
func (p Person) IsMentionedIn(texts ...string) bool {
	return slices.ContainsFunc(p.ShortNames(), func(name string) bool { return holdsWords(name, texts) })
}

// holdsWords is stricter than a search, which finds Ines in "business": it wants whole words,
// in scripts that have spaces.
func holdsWords(name string, texts []string) bool {
	text := fold.Text(strings.Join(texts, " "))
	wanted := splitWords(fold.Text(name))
	for _, word := range wanted {
		if !strings.Contains(text, word) {
			return false
		}
		if !IsWrittenWithoutSpaces(word) && !slices.Contains(splitWords(text), word) {
			return false
		}
	}
	return len(wanted) > 0
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
}

// IsWrittenWithoutSpaces reports a script in which nothing marks where a word ends.
func IsWrittenWithoutSpaces(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	})
}
