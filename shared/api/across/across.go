// Package across holds the questions that the cross-app tools put to every worker, and the
// matching and ranking that the workers share. Workers answer on whole data, before anything
// is shortened for display. The front only joins their answers.
package across

import (
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/tool"
)

// Patience is how long a cross-app tool waits for an app. A slower one works on, so that
// asking again finds it ready.
const Patience = 15 * time.Second

// ErrSlow stands for the answer of an app that took longer.
var ErrSlow = fault.New(fault.Timeout, "The app is slow to answer.").WithFix("Ask again in a moment.")

// Coverage says how far an answer can be relied on.
type Coverage struct {
	// AsOf is when the answer was read from the app, as results show times. It is empty for just now.
	AsOf       string     `json:"as_of,omitempty"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
	// Closed says that the app is not running, and was not opened for this question.
	Closed bool `json:"closed,omitempty"`
}

// Covered lets the front read the coverage of any answer.
func (c Coverage) Covered() Coverage { return c }

// DayQuestion asks what an app holds for some whole days.
type DayQuestion struct {
	Days dates.Range `json:"days"`
	// Zone, if set, is that of the days and of the answer's times. Calendars, if set, are the only ones asked about.
	Zone      string   `json:"zone,omitempty"`
	Calendars []string `json:"calendars,omitempty"`
}

// In moves the question's times into its own zone or else the Mac's, which the bus does not carry.
func (q DayQuestion) In(mac *time.Location) DayQuestion {
	there, _ := dates.InZone(q.Days.Since.In(mac), q.Zone) // the front has checked it
	q.Days = q.Days.In(there.Location())
	return q
}

// Now is the present in the zone of the answer.
func (q DayQuestion) Now(now time.Time) time.Time { return now.In(q.Days.Since.Location()) }

// Ahead is the seven days after those asked for. It is empty if those are over.
func (q DayQuestion) Ahead(now time.Time) dates.Range {
	if !q.Days.Until.After(now) {
		return dates.Range{Since: q.Days.Until, Until: q.Days.Until}
	}
	return dates.Range{Since: q.Days.Until, Until: dates.DayStart(q.Days.Until, 7)}
}

// DayAnswer holds the app's own parts of the day.
type DayAnswer struct {
	Parts result.DayParts `json:"parts"`
	// Passes leaves the answer to the app's other agent: the play log passes when it has no plays.
	Passes bool `json:"passes,omitempty"`
	Coverage
}

// PersonAnswer holds the app's own parts of a person.
type PersonAnswer struct {
	Parts result.PersonParts `json:"parts"`
	Coverage
}

// Party is someone as an invitation or a caller names them. Either field can be empty.
type Party struct {
	Name    string `json:"name,omitempty"`
	Address string `json:"address,omitempty"`
	// LeastFit is how well a card must fit the name to be taken.
	LeastFit Fit `json:"least_fit,omitempty"`
	// IsForSearch says that the card only widens a search, which does not wait for a closed Contacts.
	IsForSearch bool `json:"is_for_search,omitempty"`
}

// IdentifyAnswer holds the card of a party: by the address if it has one, else by the name.
// A name that fits several people is the error ambiguous.
type IdentifyAnswer struct {
	// Card is nil if nobody fits. Near then names the cards that come closest.
	Card *result.BriefContact `json:"card,omitempty"`
	Near []string             `json:"near,omitempty"`
	// ReadAt is when the cards were last checked.
	ReadAt time.Time `json:"read_at,omitzero"`
	Coverage
}

// Fit says how well a card fits the name that it was found by. A closer fit is greater.
type Fit int

// The fits.
const (
	// Loosely is by a part of a word, or by the firm.
	Loosely Fit = iota
	// ByWords is by whole words of the name, such as the first name.
	ByWords
	// Wholly is by the address, the whole name, the nickname, or a relation on the user's own card.
	Wholly
)

// MeetingAnswer is the event with an id, and everyone in it but the user, the organizer last.
type MeetingAnswer struct {
	Event   result.BriefEvent `json:"event"`
	Invited []Party           `json:"invited"`
	Coverage
}
