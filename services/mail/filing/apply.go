package filing

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

// scriptCommand tells the script what to do with one message.
type scriptCommand struct {
	store.Address
	MessageID string       `json:"message_id"`
	To        *index.BoxID `json:"to"`
	Copy      bool         `json:"copy"`
	Read      *bool        `json:"read"`
	Flag      *int         `json:"flag"`
	// WasRead and WasFlag, if set, are marks that the message must still have.
	WasRead *bool `json:"was_read"`
	WasFlag *int  `json:"was_flag"`
}

// filingOrders is the script's input. It answers with the positions of the commands whose messages
// have changed. If that is all of them, and nothing was written before, it refuses.
type filingOrders struct {
	Commands []scriptCommand `json:"commands"`
	IsFirst  bool            `json:"is_first"`
}

//go:embed scripts/*.js
var scripts embed.FS

var filingScript = osa.Write[filingOrders, []int]("filing", mailbox.Library, osa.From(&scripts, "filing"))

func (s Filer) FilingOperation() worker.Operation[Change, Done] {
	return worker.Operation[Change, Done]{
		Name: "filing",
		Apply: func(ctx context.Context, run worker.Run[Change]) (none worker.Outcome[Done], err error) {
			f := run.Data
			v, err := s.HeldViewOfAll(ctx, run.Now, f.boxes())
			if err != nil {
				return none, err
			}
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
		},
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
	part := Change{Selected: whole.Selected}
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

// prepare records what the destinations hold, so that the messages that arrive can be told from those.
func (s Filer) prepare(ctx context.Context, v mailbox.View, f *Change) error {
	if slices.ContainsFunc(f.boxes(), func(id index.BoxID) bool { return v.At(id) == nil }) {
		return fault.New(fault.Conflict, "A message or its mailbox changed in the meantime.").WithFix("Search again, and repeat the call with the new ids.")
	}
	if isPrepared, err := s.prepareUnlisted(ctx, v, f); isPrepared || err != nil {
		return err
	}
	listed, err := s.Index.ListNow(ctx, mailbox.IDs(f.destinations(v)))
	if err != nil {
		return err
	}
	for i, mv := range f.Moves {
		f.Moves[i].Labelled = mv.To != nil && listed.Has(*mv.To, mv.Before.Row)
	}
	f.Begun = true
	f.Highest = listed.Highest()
	return nil
}

// MoveAndMark moves first and marks afterwards, so that a move that did nothing leaves no mark behind.
// The script checks each message just before it writes it, and passes over one that has changed.
func (s Filer) MoveAndMark(ctx context.Context, v mailbox.View, f *Change, checkpoint func() error) ([]Result, error) {
	glance := s.GlanceAt(f.refs(), !f.Selected)
	if err := s.prepare(ctx, v, f); err != nil {
		return nil, err
	}
	if err := checkpoint(); err != nil {
		return nil, err
	}
	moveResults := make([]Result, len(f.Moves))
	for i, mv := range f.Moves {
		moveResults[i].Now = &mv.Before
	}
	orders := filingOrders{IsFirst: true}
	passedOver := map[int]bool{}
	// carryOut writes the messages for which commandFor gives a command, and reads all back.
	carryOut := func(commandFor func(Move, Result) *scriptCommand) error {
		var positions []int
		orders.Commands = nil
		for i, mv := range f.Moves {
			if command := commandFor(mv, moveResults[i]); command != nil && !passedOver[i] {
				positions, orders.Commands = append(positions, i), append(orders.Commands, *command)
			}
		}
		if positions == nil {
			return nil
		}
		changed, err := filingScript.Run(ctx, s.App, orders)
		if err != nil {
			s.Invalidate(v.Boxes()...)
			return err
		}
		orders.IsFirst = false
		for _, at := range changed {
			// One that has moved has changed, whatever becomes of its marks.
			passedOver[positions[at]] = !moveResults[positions[at]].Arrived
		}
		if moveResults, err = s.readBackQuickly(ctx, v, *f, glance); err != nil {
			return err
		}
		for i, isPassedOver := range passedOver {
			if isPassedOver {
				moveResults[i] = Result{Now: &f.Moves[i].Before, PassedOver: true}
			}
		}
		return nil
	}
	if err := carryOut(moving); err != nil {
		return nil, err
	}
	err := carryOut(marking)
	return moveResults, err
}

// commandAt names a message, with the marks that must be as they were since the move changes them.
func commandAt(mv Move, now store.Ref) *scriptCommand {
	command := &scriptCommand{Address: now.Address, MessageID: now.MessageID}
	if mv.Read != nil {
		command.WasRead = &now.Read
	}
	if mv.Flag != nil {
		command.WasFlag = &now.Flag
	}
	return command
}

func moving(mv Move, _ Result) *scriptCommand {
	if mv.To == nil {
		return nil
	}
	command := commandAt(mv, mv.Before)
	command.To, command.Copy = mv.To, mv.Copy
	return command
}

func marking(mv Move, m Result) *scriptCommand {
	if !m.isInPlace(mv) || !mv.marks() {
		return nil
	}
	now := *m.Now
	if mv.To == nil {
		now = mv.Before
	}
	command := commandAt(mv, now)
	command.Read, command.Flag = mv.Read, mv.Flag
	return command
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
