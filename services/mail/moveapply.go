package mail

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// move is what is to happen to one message: where it goes, and its marks. A nil field stays as it is.
type move struct {
	// ID is the message's id as the caller gave it.
	ID     string       `json:"id"`
	Before messageRef   `json:"before"`
	To     *index.BoxID `json:"to,omitempty"`
	Copy   bool         `json:"copy,omitempty"`
	Read   *bool        `json:"read,omitempty"`
	Flag   *int         `json:"flag,omitempty"`
	// Removes says that the move counts toward the removal limit.
	Removes bool `json:"removes,omitempty"`
	// Labelled says that Gmail showed this very row in To already.
	Labelled bool `json:"labelled,omitempty"`
}

func (mv move) isMove() bool { return mv.To != nil && !mv.Copy }

func (mv move) marks() bool { return mv.Read != nil || mv.Flag != nil }

func (mv move) isIdle() bool { return mv.To == nil && !mv.marks() }

// filing is the journal's record of moving, copying or marking messages.
type filing struct {
	Moves []move `json:"steps"`
	// Failed are the ids that planning could do nothing with.
	Failed []result.MessageFailure `json:"failed,omitempty"`
	// Begun and Highest are stored before the first write. Rows above Highest are new in their mailbox.
	Begun        bool      `json:"begun,omitempty"`
	Highest      int       `json:"highest,omitempty"`
	FirstChecked time.Time `json:"first_look,omitzero"`
}

// filed is the state after a filing, with an entry for each move.
type filed struct {
	At       time.Time    `json:"at"`
	Messages []moveResult `json:"messages"`
}

func (f filing) outcome(v view, moveResults []moveResult) worker.Outcome[filed] {
	outcome := worker.Outcome[filed]{After: filed{clock.Now(), moveResults}, Renamed: map[string]string{}}
	response := result.MailFiled{Clock: tool.ClockAt(v.now), Messages: []result.Message{}}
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
			response.Messages = append(response.Messages, show(v, m.row))
		}
		if isAdded := m.Arrived && (mv.Copy || m.Stayed); isAdded && m.changedAnything(mv) {
			outcome.NoUndo = cmp.Or(outcome.NoUndo, whyItStays(m.row.box))
		}
		switch {
		case !m.Arrived && mv.Removes && m.Now != nil:
			outcome.NotRemoved++
		case !m.Arrived || m.Now.item() == mv.Before.item():
			// The message has the id that it had.
		case mv.Copy || m.Stayed:
			outcome.Created = append(outcome.Created, m.Now.item())
		default:
			outcome.Renamed[mv.Before.item()] = m.Now.item()
		}
	}
	outcome.Result = response
	return outcome
}

// scriptCommand tells the script what to do with one message.
type scriptCommand struct {
	rowAddress
	MessageID string       `json:"message_id"`
	To        *index.BoxID `json:"to"`
	Copy      bool         `json:"copy"`
	Read      *bool        `json:"read"`
	Flag      *int         `json:"flag"`
}

var filingScript = osa.Write[[]scriptCommand, struct{}]("filing", library, osa.From(&scripts, "filing"))

func (s Filer) filingOperation() worker.Operation[filing, filed] {
	return worker.Operation[filing, filed]{
		Name: "filing",
		Apply: applying(s.store, func(ctx context.Context, v view, run worker.Run[filing]) (none worker.Outcome[filed], err error) {
			f := run.Data
			moveResults, err := s.moveAndMark(ctx, v, &f, func() error { return run.Checkpoint(ctx, f) })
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
			return f.outcome(v, moveResults), nil
		}),
		Settle: settling(s.store, s.settleFiling),
		Undo:   s.undoFiling,
		Slice:  s.sliceFiling,
	}
}

// sliceFiling gives the first part also the messages that need nothing, and those that were left out.
func (s Filer) sliceFiling(plan change.Plan, whole filing, from, to int) change.Plan {
	plan.Summary += fmt.Sprintf(" (messages %d to %d)", from+1, to)
	plan.Units = plan.Units[from:to]
	plan.Items = plan.Items[from:to]
	plan.Removes = 0
	var part filing
	if from == 0 {
		part.Failed = whole.Failed
	}
	for _, mv := range whole.Moves {
		isExtra := from == 0 && mv.isIdle()
		if !isExtra && !slices.Contains(plan.Items, mv.Before.item()) {
			continue
		}
		part.Moves = append(part.Moves, mv)
		if mv.Removes {
			plan.Removes++
		}
	}
	return s.filingOperation().Plan(plan, part)
}

// filingProgress sums up what became of a filing's messages.
type filingProgress struct {
	anyChanged bool
	// anyMissing says that a message has left its mailbox, and shows in no other.
	anyMissing bool
	allDone    bool
}

func (f filing) progress(moveResults []moveResult) filingProgress {
	progress := filingProgress{allDone: true}
	for i, m := range moveResults {
		mv := f.Moves[i]
		if m.changedAnything(mv) {
			progress.anyChanged = true
		}
		if m.Now == nil && mv.To != nil {
			progress.anyMissing = true
		}
		if m.shortfall(mv) != "" {
			progress.allDone = false
		}
	}
	return progress
}

func (f filing) refs() (refs []messageRef) {
	for _, mv := range f.Moves {
		refs = append(refs, mv.Before)
	}
	return refs
}

func (f filing) destinations(v view) (boxes []*mailbox) {
	for _, mv := range f.Moves {
		if mv.To != nil && v.at(*mv.To) != nil && !slices.Contains(boxes, v.at(*mv.To)) {
			boxes = append(boxes, v.at(*mv.To))
		}
	}
	return boxes
}

// prepare checks the messages against the plan. It records what the destinations hold, so that
// the messages that arrive can be told from those.
func (s Filer) prepare(ctx context.Context, v view, f *filing) error {
	rows, err := s.find(ctx, v, f.refs())
	if err != nil {
		return err
	}
	listed, err := s.listIDs(ctx, f.destinations(v))
	if err != nil {
		return err
	}
	for i, mv := range f.Moves {
		messageChanged := rows[i] == nil || refOf(rows[i]) != mv.Before
		destinationGone := mv.To != nil && v.at(*mv.To) == nil
		if messageChanged || destinationGone {
			return fault.New(fault.Conflict, "A message or its mailbox changed in the meantime.").WithFix("Search again, and repeat the call with the new ids.")
		}
		f.Moves[i].Labelled = mv.To != nil && listed.has(v.at(*mv.To), mv.Before.Row)
	}
	f.Begun = true
	f.Highest = listed.highest()
	return nil
}

// moveAndMark moves first and marks afterwards, so that a move that did nothing leaves no mark behind.
func (s Filer) moveAndMark(ctx context.Context, v view, f *filing, checkpoint func() error) ([]moveResult, error) {
	if err := s.prepare(ctx, v, f); err != nil {
		return nil, err
	}
	if err := checkpoint(); err != nil {
		return nil, err
	}
	var moves, marking []scriptCommand
	moveResults := make([]moveResult, len(f.Moves))
	for i, mv := range f.Moves {
		moveResults[i].Now = &mv.Before
		if mv.To != nil {
			moves = append(moves, scriptCommand{rowAddress: mv.Before.rowAddress, MessageID: mv.Before.MessageID, To: mv.To, Copy: mv.Copy})
		}
	}
	carryOut := func(commands []scriptCommand) (err error) {
		if commands == nil {
			return nil
		}
		if _, err = filingScript.Run(ctx, s.app, commands); err != nil {
			s.invalidate(v.boxes()...)
			return err
		}
		moveResults, err = s.readBackMoves(ctx, v, *f, nil)
		return err
	}
	if err := carryOut(moves); err != nil {
		return nil, err
	}
	for i, mv := range f.Moves {
		if moveResults[i].isInPlace(mv) && mv.marks() {
			now := moveResults[i].Now
			marking = append(marking, scriptCommand{rowAddress: now.rowAddress, MessageID: now.MessageID, Read: mv.Read, Flag: mv.Flag})
		}
	}
	err := carryOut(marking)
	return moveResults, err
}

func (s Filer) settleFiling(ctx context.Context, v view, run worker.Run[filing]) (_ change.Verdict, none worker.Outcome[filed], _ error) {
	f := run.Data
	if !f.Begun {
		return change.NotLanded, none, nil
	}
	moveResults, err := s.readBackMoves(ctx, v, f, run.CreatedByOtherChanges)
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
	return change.Landed, f.outcome(v, moveResults), err
}
