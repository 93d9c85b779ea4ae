package filing

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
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
	// Failed are the ids that planning could do nothing with.
	Failed []result.MessageFailure `json:"failed,omitempty"`
	// Begun and Highest are stored before the first write. Rows above Highest are new in their mailbox.
	Begun        bool      `json:"begun,omitempty"`
	Highest      int       `json:"highest,omitempty"`
	FirstChecked time.Time `json:"first_look,omitzero"`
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
		if reason == "" || m.moved() {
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

// scriptCommand tells the script what to do with one message.
type scriptCommand struct {
	store.Address
	MessageID string       `json:"message_id"`
	To        *index.BoxID `json:"to"`
	Copy      bool         `json:"copy"`
	Read      *bool        `json:"read"`
	Flag      *int         `json:"flag"`
}

//go:embed scripts/*.js
var scripts embed.FS

var filingScript = osa.Write[[]scriptCommand, struct{}]("filing", mailbox.Library, osa.From(&scripts, "filing"))

func (s Filer) FilingOperation() worker.Operation[Change, Done] {
	return worker.Operation[Change, Done]{
		Name: "filing",
		Apply: store.Applying(s.Store, func(ctx context.Context, v mailbox.View, run worker.Run[Change]) (none worker.Outcome[Done], err error) {
			f := run.Data
			moveResults, err := s.MoveAndMark(ctx, v, &f, func() error { return run.Checkpoint(ctx, f) })
			if err != nil {
				return none, err
			}
			switch progress := f.progress(moveResults); {
			case progress.anyMissing:
				return none, fault.New(fault.OutcomeUnknown, "A message has left its mailbox, and does not show in the other yet.")
			case !progress.anyChanged:
				return none, fault.New(fault.NotApplied, "Mail accepted the command, but changed none of the %d messages.", len(moveResults)).
					WithFix("Do it in Mail. On Gmail, scripts often cannot move mail out of the inbox, except to the Trash. kairos_open shows it there.")
			}
			return f.Outcome(v, moveResults), nil
		}),
		Settle: store.Settling(s.Store, s.settleFiling),
		Undo:   s.undoFiling,
		Slice:  s.sliceFiling,
	}
}

// sliceFiling gives the first part also the messages that need nothing, and those that were left out.
func (s Filer) sliceFiling(intent change.Intent, whole Change, from, to int) change.Intent {
	intent.Summary += fmt.Sprintf(" (messages %d to %d)", from+1, to)
	intent.Units = intent.Units[from:to]
	intent.Items = intent.Items[from:to]
	intent.Removes = 0
	var part Change
	if from == 0 {
		part.Failed = whole.Failed
	}
	for _, mv := range whole.Moves {
		isExtra := from == 0 && mv.isIdle()
		if !isExtra && !slices.Contains(intent.Items, mv.Before.Item()) {
			continue
		}
		part.Moves = append(part.Moves, mv)
		if mv.Removes {
			intent.Removes++
		}
	}
	return s.FilingOperation().Plan(intent, part)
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

func (f Change) destinations(v mailbox.View) (boxes []*mailbox.Mailbox) {
	for _, mv := range f.Moves {
		if mv.To != nil && v.At(*mv.To) != nil && !slices.Contains(boxes, v.At(*mv.To)) {
			boxes = append(boxes, v.At(*mv.To))
		}
	}
	return boxes
}

// prepare checks the messages against the intent. It records what the destinations hold, so that
// the messages that arrive can be told from those.
func (s Filer) prepare(ctx context.Context, v mailbox.View, f *Change) error {
	rows, err := s.Find(ctx, v, f.refs())
	if err != nil {
		return err
	}
	listed, err := s.Index.ListNow(ctx, mailbox.IDs(f.destinations(v)))
	if err != nil {
		return err
	}
	for i, mv := range f.Moves {
		messageChanged := rows[i] == nil || store.RefOf(rows[i]) != mv.Before
		destinationGone := mv.To != nil && v.At(*mv.To) == nil
		if messageChanged || destinationGone {
			return fault.New(fault.Conflict, "A message or its mailbox changed in the meantime.").WithFix("Search again, and repeat the call with the new ids.")
		}
		f.Moves[i].Labelled = mv.To != nil && listed.Has(*mv.To, mv.Before.Row)
	}
	f.Begun = true
	f.Highest = listed.Highest()
	return nil
}

// MoveAndMark moves first and marks afterwards, so that a move that did nothing leaves no mark behind.
func (s Filer) MoveAndMark(ctx context.Context, v mailbox.View, f *Change, checkpoint func() error) ([]Result, error) {
	if err := s.prepare(ctx, v, f); err != nil {
		return nil, err
	}
	if err := checkpoint(); err != nil {
		return nil, err
	}
	var moves, marking []scriptCommand
	moveResults := make([]Result, len(f.Moves))
	for i, mv := range f.Moves {
		moveResults[i].Now = &mv.Before
		if mv.To != nil {
			moves = append(moves, scriptCommand{Address: mv.Before.Address, MessageID: mv.Before.MessageID, To: mv.To, Copy: mv.Copy})
		}
	}
	carryOut := func(commands []scriptCommand) (err error) {
		if commands == nil {
			return nil
		}
		if _, err = filingScript.Run(ctx, s.App, commands); err != nil {
			s.Invalidate(v.Boxes()...)
			return err
		}
		moveResults, err = s.ReadBackMoves(ctx, v, *f, nil)
		return err
	}
	if err := carryOut(moves); err != nil {
		return nil, err
	}
	for i, mv := range f.Moves {
		if moveResults[i].isInPlace(mv) && mv.marks() {
			now := moveResults[i].Now
			marking = append(marking, scriptCommand{Address: now.Address, MessageID: now.MessageID, Read: mv.Read, Flag: mv.Flag})
		}
	}
	err := carryOut(marking)
	return moveResults, err
}

func (s Filer) settleFiling(ctx context.Context, v mailbox.View, run worker.Run[Change]) (_ change.Verdict, none worker.Outcome[Done], _ error) {
	f := run.Data
	if !f.Begun {
		return change.NotLanded, none, nil
	}
	moveResults, err := s.ReadBackMoves(ctx, v, f, run.CreatedByOtherChanges)
	if err != nil {
		return "", none, err
	}
	switch progress := f.progress(moveResults); {
	case !progress.anyChanged && progress.anyMissing:
		return change.Unclear, none, nil
	case !progress.anyChanged:
		return change.NotLanded, none, nil
	case !progress.allDone:
		err = worker.AwaitLateWrite(&f.FirstChecked, run.Now, func() error { return run.Checkpoint(ctx, f) })
	}
	return change.Landed, f.Outcome(v, moveResults), err
}
