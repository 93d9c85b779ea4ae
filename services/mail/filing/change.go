package filing

import (
	"cmp"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Move is what is to happen to one message: where it goes, and its marks. A nil field stays as it is.
type Move struct {
	// ID is the message's id as the caller gave it.
	ID     string       `json:"id"`
	Before store.Ref    `json:"before"`
	To     *index.BoxID `json:"to,omitempty"`
	Copy   bool         `json:"copy,omitempty"`
	Read   *bool        `json:"read,omitempty"`
	Flag   *int         `json:"flag,omitempty"`
	// Removes says that the move counts toward the removal limit.
	Removes bool `json:"removes,omitempty"`
	// Labelled says that Gmail showed this very row in To already.
	Labelled bool `json:"labelled,omitempty"`
}

func (mv Move) isMove() bool { return mv.To != nil && !mv.Copy }

func (mv Move) marks() bool { return mv.Read != nil || mv.Flag != nil }

func (mv Move) isIdle() bool { return mv.To == nil && !mv.marks() }

// Change is the journal's record of moving, copying or marking messages.
type Change struct {
	Moves []Move `json:"steps"`
	// Selected says that a selection named the messages. They are then counted, and not listed.
	Selected bool `json:"selected,omitempty"`
	// Failed are the ids that planning could do nothing with.
	Failed []result.MessageFailure `json:"failed,omitempty"`
	// Begun and Highest are stored before the first write. Rows above Highest are new in their mailbox.
	Begun        bool      `json:"begun,omitempty"`
	Highest      int       `json:"highest,omitempty"`
	FirstChecked time.Time `json:"first_look,omitzero"`
	// unlisted is the destination, if it was too large to list before the write.
	unlisted *index.BoxID
}

// state leaves out the marks that the filing does not change: reading a message does not spoil the preview of its move.
func (f Change) state() string {
	moves := slices.Clone(f.Moves)
	for i, mv := range moves {
		moves[i].Before.Read = mv.Before.Read && mv.Read != nil
		if mv.Flag == nil {
			moves[i].Before.Flag = store.NoFlag
		}
	}
	return rawjson.Hash(moves, f.Failed)
}

// marks are the fields that the filing changes.
func (f Change) marks() (marks index.Field) {
	for _, mv := range f.Moves {
		marks |= marksOf(mv.Read != nil, mv.Flag != nil)
	}
	return marks
}

// Done is the state after a filing, with an entry for each move.
type Done struct {
	At       time.Time `json:"at"`
	Messages []Result  `json:"messages"`
}

func (f Change) Outcome(v mailbox.View, moveResults []Result) worker.Outcome[Done] {
	outcome := worker.Outcome[Done]{After: Done{clock.Now(), moveResults}, Renamed: map[string]string{}}
	response := result.MailFiled{Clock: tool.ClockAt(v.Now), Messages: []result.Message{}}
	response.Fail(f.Failed...)
	for i, m := range moveResults {
		mv := f.Moves[i]
		reason := m.shortfall(mv)
		if reason != "" {
			response.Fail(result.MessageFailure{ID: mv.ID, Reason: reason})
		} else {
			response.Succeeded++
		}
		if !f.Selected && (reason == "" || m.moved()) && m.Row != nil {
			response.Messages = append(response.Messages, store.Show(v, m.Row))
		}
		if isAdded := m.Arrived && (mv.Copy || m.Stayed); isAdded && m.changedAnything(mv) {
			outcome.NoUndo = cmp.Or(outcome.NoUndo, WhyItStays(m.Row.Box))
		}
		switch {
		case !m.Arrived && mv.Removes && m.Now != nil:
			outcome.NotRemoved++
		case !m.Arrived || m.Now.Item() == mv.Before.Item():
			// The message has the id that it had.
		case mv.Copy || m.Stayed:
			outcome.Created = append(outcome.Created, m.Now.Item())
		default:
			outcome.Renamed[mv.Before.Item()] = m.Now.Item()
		}
	}
	outcome.Result = response
	return outcome
}

// filingProgress sums up what became of a filing's messages.
type filingProgress struct {
	anyChanged bool
	// anyMissing says that a message has left its mailbox, and shows in no other.
	anyMissing bool
	allDone    bool
}

func (f Change) progress(moveResults []Result) filingProgress {
	progress := filingProgress{allDone: true}
	for i, m := range moveResults {
		mv := f.Moves[i]
		progress.anyChanged = progress.anyChanged || m.changedAnything(mv)
		progress.anyMissing = progress.anyMissing || (m.Now == nil && mv.To != nil)
		progress.allDone = progress.allDone && m.shortfall(mv) == ""
	}
	return progress
}

func (f Change) refs() (refs []store.Ref) {
	for _, mv := range f.Moves {
		refs = append(refs, mv.Before)
	}
	return refs
}

func (f Change) boxes() (boxes []index.BoxID) {
	for _, mv := range f.Moves {
		boxes = append(boxes, mv.Before.BoxID, *cmp.Or(mv.To, &mv.Before.BoxID))
	}
	return boxes
}

func (f Change) destinations(v mailbox.View) (boxes []*mailbox.Mailbox) {
	for _, mv := range f.Moves {
		if mv.To != nil && v.At(*mv.To) != nil {
			boxes = list.AddNew(boxes, v.At(*mv.To))
		}
	}
	return boxes
}
