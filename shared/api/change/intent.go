// Package change is the write path as the front, the journal and the workers speak of it.
// The journal stores Intent and Outcome, so their JSON may gain fields but never lose one.
package change

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"kairos/shared/policy/access"
)

// RemovalsPerHour is a promise, not a setting.
const RemovalsPerHour = 20

// Outline is what people are told about a change, before and after.
type Outline struct {
	// Action is a verb such as create, update, delete or move.
	Action string `json:"action"`
	// Summary is one line in the imperative, with titles set in safetext.Quote.
	Summary string `json:"summary"`
	// FromOthers says that Summary or the changes hold other people's text.
	FromOthers bool `json:"from_others,omitempty"`
	// Needs names every right that the change takes, at both ends of a move. Never empty.
	Needs []access.Need `json:"needs"`
	// Removes counts the items that go, whatever the tool is called.
	Removes int `json:"removes,omitempty"`
	// NoUndo, when set, says why the change cannot be undone at all.
	NoUndo string `json:"no_undo,omitempty"`
	// UndoWait is how long after the change its undo is refused.
	UndoWait time.Duration `json:"undo_wait,omitempty"`
	// Remote is set by the front for a call that came through the tunnel.
	Remote bool `json:"remote,omitempty"`
	// Client is set by the front to the name that the MCP client gave itself.
	Client string `json:"client,omitempty"`
	// Item is set by the journal, from Outcome.Item, once the change is done.
	Item string `json:"item,omitempty"`
}

// Field is one line of a preview.
type Field struct {
	Field string `json:"field"`
	// At is set where From and To are excerpts of a long text: the character of the old text at which they start, from 1.
	At int `json:"at,omitempty"`
	// Continued says that From and To carry on those of the line before.
	Continued bool   `json:"continued,omitempty"`
	From      string `json:"from,omitempty"`
	To        string `json:"to,omitempty"`
}

// Label names the line for people.
func (f Field) Label() string {
	switch {
	case f.Continued:
		return f.Field + ", continued"
	case f.At > 1:
		return fmt.Sprintf("%s, from character %d", f.Field, f.At)
	}
	return f.Field
}

// Intent is one write as a worker has planned it. Planning changes nothing.
type Intent struct {
	Outline
	// Items identifies the existing items that it touches, the same way for every tool of
	// the app. Changes to the same item block each other's undo.
	Items []string `json:"items,omitempty"`
	// Occurrence is set for a change to only one occurrence of a series. Steps of one plan can
	// share an item if their occurrences differ.
	Occurrence string `json:"part,omitempty"`
	// State fingerprints those items as they are now (see rawjson.Hash). A confirmation is
	// bound to it, and to Summary and Changes.
	State   string  `json:"state,omitempty"`
	Changes []Field `json:"changes,omitempty"`
	// Warnings say what undo could not bring back, and what else the user should know first.
	Warnings []string `json:"warnings,omitempty"`
	// Preview asks for a preview of this call, from a tool that is declared with MayPreview.
	Preview bool `json:"preview,omitempty"`
	// Unchanged, when set, is the whole result: things are as asked already.
	Unchanged json.RawMessage `json:"unchanged,omitempty"`
	// Units holds the ids of the items, such as messages, by which a large write can be divided.
	Units []string `json:"units,omitempty"`
	// NewCollection is the worker's own description of the collection that it creates. Later
	// steps of the plan are planned with it.
	NewCollection json.RawMessage `json:"makes,omitempty"`
	// UsesComing says that it names a collection that an earlier step creates, where Needs does not show that.
	UsesComing bool `json:"uses_coming,omitempty"`
	// NotBefore is when an undo within a plan may start. It is less than MaxWriteDelay ahead.
	NotBefore time.Time `json:"not_before,omitzero"`

	// Operation and Data are the worker's own: what to run, the state before, the intent, and
	// what it needs to recognise the result later.
	Operation string          `json:"operation"`
	Data      json.RawMessage `json:"data"`
}

const comingPrefix = "coming:"

// ComingID stands in for the id of a collection that an earlier step of the plan will create.
func ComingID(path string) string { return comingPrefix + path }

// IsComing reports whether the collection has such an id.
func IsComing(c access.Collection) bool { return strings.HasPrefix(c.ID, comingPrefix) }

// Outcome is a finished change, as read back.
type Outcome struct {
	// Result is the tool's result.
	Result json.RawMessage `json:"result,omitempty"`
	// After is the worker's own record of the state after, for undo.
	After json.RawMessage `json:"after,omitempty"`
	// Created identifies the items that it made, in the terms of Intent.Items.
	Created []string `json:"created,omitempty"`
	// Renamed maps old ids to new ones, for an item or collection that moved or came back.
	Renamed map[string]string `json:"renamed,omitempty"`
	// NotRemoved counts the planned removals that did not happen.
	NotRemoved int `json:"spared,omitempty"`
	// NoUndo says why it cannot be undone after all, given what the app made of it.
	NoUndo string `json:"no_undo,omitempty"`
}

// Rename says that an id was replaced by another.
type Rename struct{ Old, New string }

// Renames are in the order in which they happened.
type Renames []Rename

// Current follows an id to what it is now.
func (r Renames) Current(id string) string {
	for _, rename := range r {
		if rename.Old == id {
			id = rename.New
		}
	}
	return id
}

// Verdict is what a look at the app says about a change whose outcome is unknown.
type Verdict string

// The verdicts.
const (
	Landed    Verdict = "landed"
	NotLanded Verdict = "not_landed"
	Unclear   Verdict = "unclear"
)

// Unsettled is a change whose outcome is unknown.
type Unsettled struct {
	Intent Intent `json:"plan"`
	// CreatedByOtherChanges lists the items that other changes created meanwhile, so that none is taken for this one's.
	CreatedByOtherChanges []string `json:"created_by_other_changes,omitempty"`
}

// Done is a finished change that is to be undone.
type Done struct {
	Intent  Intent          `json:"plan"`
	After   json.RawMessage `json:"after"`
	Renames Renames         `json:"renames,omitempty"`
}
