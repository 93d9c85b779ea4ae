package across

import (
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/tool"
)

// Bookmark is how far a caller has been told an app's changes.
type Bookmark struct {
	// Since is the time that the caller named, or when the oldest reading behind the last answer began.
	Since time.Time `json:"since"`
	// Told is when the last answer was collected, taken under the lock that guards the noticing.
	// It is zero if the caller named a time.
	Told time.Time `json:"told,omitzero"`
}

// Includes decides about a change that the worker noticed, by comparing the app with what it
// held. happened is the app's own time for it, and is zero for a removal.
//
// An app can show a change long after its own time for it, as when another device syncs late.
// So from one answer to the next it is the noticing that counts.
func (b Bookmark) Includes(happened, noticed time.Time) bool {
	switch {
	case !b.Told.IsZero():
		return noticed.After(b.Told)
	case happened.IsZero():
		return noticed.After(b.Since)
	}
	return b.IncludesDate(happened)
}

// IncludesDate decides by an item's own date, of which apps keep whole seconds.
func (b Bookmark) IncludesDate(date time.Time) bool {
	return !date.Before(b.Since.Truncate(time.Second))
}

// Precedes reports that the last answer, if any, was given before a worker's first load. Only
// their dates tell then which of the loaded items are news.
func (b Bookmark) Precedes(firstLoad time.Time) bool { return b.Told.Before(firstLoad) }

// LateGap names what dates cannot tell to a caller who goes on from an answer: things that
// showed only after it, with an earlier date. It is empty if the worker has watched since.
func (b Bookmark) LateGap(things string, firstLoad time.Time) []tool.Gap {
	if b.Told.IsZero() || !b.Precedes(firstLoad) {
		return nil
	}
	return []tool.Gap{{
		What: things + " from before " + dates.Time(b.Since.In(firstLoad.Location())) + " that synced in late",
		Why:  "Kairos began to watch anew after the last answer, so only dates tell what is new. The app's own tools list them.",
	}}
}

// ChangesQuestion asks what changed in an app.
type ChangesQuestion struct {
	Bookmark
	// From and Bulk narrow the mail that is told.
	From string `json:"from,omitempty"`
	Bulk *bool  `json:"bulk,omitempty"`
	// Lagging holds the parts of the app, such as mailboxes, that an earlier answer had to leave
	// out. The worker chooses their keys, from digits and lower-case letters.
	Lagging map[string]Bookmark `json:"lagging,omitempty"`
}

// For gives the bookmark of one part of the app.
func (q ChangesQuestion) For(key string) Bookmark {
	if own, lags := q.Lagging[key]; lags {
		return own
	}
	return q.Bookmark
}

// ChangesAnswer holds every change that the question includes, in any order.
type ChangesAnswer struct {
	Changes []Change `json:"changes"`
	// People holds the card that From was taken to mean.
	People []result.PersonTaken `json:"people,omitempty"`
	// Next is the question that goes on from here. It is zero if the same is to be asked again.
	Next ChangesQuestion `json:"next"`
	// KnowsWritesSince is from when the worker knows how Kairos' writes found their items. An
	// earlier write may have covered someone else's change.
	KnowsWritesSince time.Time `json:"knows_writes_since,omitzero"`
	Coverage
}

// Change is one row, with what the front needs to order it and to know the caller's own writes.
type Change struct {
	Row result.Change `json:"row"`
	// At is when it happened, or else when it was noticed.
	At time.Time `json:"at"`
	// Item names it as change.Intent.Items does.
	Item string `json:"item"`
	// ByDate says that only its date makes it news, so that the last answer may have told it.
	ByDate bool `json:"by_date,omitempty"`
	Trace
}

// Trace is what a worker can tell of who made a change.
type Trace struct {
	// Author is the connection, or empty for anyone outside Kairos. If it is nil, the journal decides.
	Author *string `json:"author,omitempty"`
	// Absent is when the change was last seen not to be there, and Present when it was first seen. Either can be zero.
	Absent  time.Time `json:"absent,omitzero"`
	Present time.Time `json:"present,omitzero"`
}

// ByOthers is the trace of a change that no write of Kairos' made.
func ByOthers() Trace { return Trace{Author: new("")} }

// IsByOthers reports that the trace is that of ByOthers.
func (t Trace) IsByOthers() bool { return t.Author != nil && *t.Author == "" }
