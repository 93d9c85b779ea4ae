package eventkit

import (
	"math"
	"slices"
	"strings"
	"time"

	"kairos/shared/list"

	"golang.org/x/text/unicode/norm"
)

// Comparison holds the names of fields, from comparing a read-back with what was wanted.
// EventKit and accounts respell values and add their own, so a read-back goes by meaning.
type Comparison struct {
	// Lacking are those that do not hold all that was wanted, and Different those that differ in meaning.
	Lacking, Different []string
	// ToChange are those that the write was to change, and Changed those that it did change.
	ToChange, Changed []string
}

// FailedFields names what a write failed at. More than was wanted is no failure, unless it is what
// the write was to take away.
func (c Comparison) FailedFields() []string {
	failed := slices.Clone(c.Lacking)
	for _, name := range c.ToChange {
		// An edit of white space means nothing new, so only a changed item shows that it was made.
		ignored := len(c.Changed) == 0 && (name == "title" || name == "notes")
		isWrong := ignored || slices.Contains(c.Different, name)
		if isWrong && !slices.Contains(c.Changed, name) {
			failed = list.AddNew(failed, name)
		}
	}
	return failed
}

// IncompleteFields names the fields in which something of want is absent. Rules count from start.
// Relative alarms count from anchor, in epoch seconds, which is 0 where they have no one moment.
func (i Item) IncompleteFields(want Item, start LocalTime, anchor int64) []string {
	lacksAlarm := slices.ContainsFunc(want.Alarms, func(wanted Alarm) bool {
		return !slices.ContainsFunc(i.Alarms, func(a Alarm) bool { return a.holds(wanted, anchor) })
	})
	return NamesWhere(ItemFields, i.CalendarID != want.CalendarID, !SameWords(i.Title, want.Title), !holdsText(i.Notes, want.Notes),
		want.URL != "" && addressOf(i.URL) != addressOf(want.URL), lacksAlarm, !i.Rules.Same(want.Rules, start))
}

func words(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }

// SameWords leaves aside white space, and how accents are encoded.
func SameWords(a, b string) bool { return words(a) == words(b) }

// holdsText allows for text around the wanted words, such as an account's footer.
func holdsText(text, want string) bool { return strings.Contains(words(text), words(want)) }

func (a Alarm) holds(want Alarm, anchor int64) bool {
	sameSpelling := a.At == want.At && a.Offset == want.Offset
	sameMoment := anchor != 0 && a.moment(anchor) == want.moment(anchor)
	ringsThen := sameSpelling || sameMoment
	return a.Proximity == want.Proximity && (a.Proximity != 0 || ringsThen) && a.Place.Holds(want.Place) &&
		(want.Email == "" || strings.EqualFold(a.Email, want.Email)) && (a.OpensURL || !want.OpensURL)
}

func (a Alarm) moment(anchor int64) int64 {
	if a.At != 0 {
		return a.At
	}
	return anchor + a.Offset
}

// IsRelative reports an alarm that counts from the start.
func (a Alarm) IsRelative() bool { return a.At == 0 && a.Proximity == 0 }

// Holds allows for an address, a pin or a radius that was added, and for coordinates rounded to some ten metres.
func (p Place) Holds(want Place) bool {
	a, b := p.Coordinates, want.Coordinates
	return holdsText(p.Title, want.Title) && (p.Pinned || !want.Pinned) && (want.Radius == 0 || math.Abs(p.Radius-want.Radius) < 1) &&
		(a == nil || b == nil || math.Abs(a[0]-b[0])+math.Abs(a[1]-b[1]) < 2e-4)
}

// SameZone reports two names of one zone, such as UTC and GMT. The empty name is floating.
func SameZone(a, b string) bool {
	if a == b || a == "" || b == "" {
		return a == b
	}
	// Two names that only macOS knows are taken to differ.
	return SameClocks(Zone(a, time.FixedZone("", 1)), Zone(b, time.FixedZone("", 2)), time.Date(1900, time.January, 1, 0, 0, 0, 0, time.UTC), 140)
}

// SameClocks reports whether two zones show the same time from a moment on, for some years.
func SameClocks(a, b *time.Location, from time.Time, years int) bool {
	for at, until := from, from.AddDate(years, 0, 0); !at.After(until); at = at.Add(7 * 24 * time.Hour) {
		if LocalTimeOf(at.In(a)) != LocalTimeOf(at.In(b)) {
			return false
		}
	}
	return true
}
