package across

import (
	"time"

	"kairos/shared/api/result"
)

// ChangesQuestion asks what changed in an app.
type ChangesQuestion struct {
	// Since is the time that the caller named, or how far the app had been read for the last answer.
	Since time.Time `json:"since"`
	// Told is the NoticedUntil of the last answer. It is zero if the caller named a time.
	Told time.Time `json:"told,omitzero"`
}

// Includes decides whether a change belongs in the answer. happened is the app's own time for
// it, and noticed is when the worker saw it differ from what it held. Either can be zero:
// nothing is noticed in a first load, and a removal has no time of its own.
//
// An app can show a change long after its own time for it, as when another device syncs late.
// So from one answer to the next it is the noticing that counts.
func (q ChangesQuestion) Includes(happened, noticed time.Time) bool {
	switch {
	case !q.Told.IsZero() && !noticed.IsZero():
		return noticed.After(q.Told)
	case happened.IsZero():
		return noticed.After(q.Since)
	}
	return !happened.Before(q.Since.Truncate(time.Second)) // apps keep whole seconds
}

// ChangesAnswer holds every change that the question includes, in any order.
type ChangesAnswer struct {
	Changes []Change `json:"changes"`
	// ReadUntil is when the oldest reading behind the answer began: the next question's Since.
	ReadUntil time.Time `json:"read_until"`
	// NoticedUntil is the time at which the changes were collected, taken under the lock that
	// guards the noticing: the next question's Told.
	NoticedUntil time.Time `json:"noticed_until"`
	Coverage
}

// Change is one row, with what the front needs to order it and to know the caller's own writes.
type Change struct {
	Row result.Change `json:"row"`
	// At is when it happened, or else when it was noticed.
	At time.Time `json:"at"`
	// Item names it as change.Plan.Items does.
	Item string `json:"item"`
}
