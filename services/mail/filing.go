package mail

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// step is what is to happen to one message. A nil field stays as it is.
type step struct {
	// ID is the message's id as the caller gave it.
	ID     string `json:"id"`
	Before spot   `json:"before"`
	To     *place `json:"to,omitempty"`
	Copy   bool   `json:"copy,omitempty"`
	Read   *bool  `json:"read,omitempty"`
	Flag   *int   `json:"flag,omitempty"`
	// Removes says that the step counts toward the removal limit.
	Removes bool `json:"removes,omitempty"`
	// Labelled says that Gmail showed this very row in To already.
	Labelled bool `json:"labelled,omitempty"`
}

func (st step) isIdle() bool { return st.To == nil && st.Read == nil && st.Flag == nil }

// filing is the journal's record of moving, copying or marking messages.
type filing struct {
	Steps []step `json:"steps"`
	// Failed are the ids that planning could do nothing with.
	Failed []result.MessageFailure `json:"failed,omitempty"`
	// Begun and Highest are stored before the first write. Rows above Highest are new in their mailbox.
	Begun     bool      `json:"begun,omitempty"`
	Highest   int       `json:"highest,omitempty"`
	FirstLook time.Time `json:"first_look,omitzero"`
}

// filed is the state after a filing, with an entry for each step.
type filed struct {
	At       time.Time `json:"at"`
	Messages []landing `json:"messages"`
}

func (f filing) outcome(v view, landings []landing) worker.Outcome[filed] {
	outcome := worker.Outcome[filed]{After: filed{clock.Now(), landings}, Renamed: map[string]string{}}
	response := result.MailFiled{Clock: tool.ClockAt(v.now), Messages: []result.Message{}, Failed: slices.Clone(f.Failed)}
	for i, l := range landings {
		st := f.Steps[i]
		reason := l.shortfall(st)
		if reason != "" {
			response.Failed = append(response.Failed, result.MessageFailure{ID: st.ID, Reason: reason})
		}
		if reason == "" || l.Arrived && !l.Stayed {
			response.Messages = append(response.Messages, v.show(l.row))
		}
		switch {
		case !l.Arrived && st.Removes && l.Now != nil:
			outcome.NotRemoved++
		case !l.Arrived || l.Now.item() == st.Before.item():
		case st.Copy || l.Stayed:
			outcome.Created = append(outcome.Created, l.Now.item())
		default:
			outcome.Renamed[st.Before.item()] = l.Now.item()
		}
	}
	outcome.Result = response
	return outcome
}

type order struct {
	address
	MessageID string `json:"message_id"`
	To        *place `json:"to"`
	Copy      bool   `json:"copy"`
	Read      *bool  `json:"read"`
	Flag      *int   `json:"flag"`
}

var filingScript = writing[[]order]("filing")

func (s *service) filingOperation() worker.Operation[filing, filed] {
	return worker.Operation[filing, filed]{
		Name: "filing",
		Apply: applying(s, func(ctx context.Context, v view, run worker.Run[filing]) (none worker.Outcome[filed], err error) {
			f := run.Data
			landings, err := s.file(ctx, v, &f, func() error { return run.Checkpoint(ctx, f) })
			if err != nil {
				return none, err
			}
			switch touched, lost, _ := f.progress(landings); {
			case lost:
				return none, fault.New(fault.OutcomeUnknown, "A message has left its mailbox, and does not show in the other yet.")
			case !touched:
				return none, fault.New(fault.NotApplied, "Mail accepted the command, but changed none of the %d messages.", len(landings)).
					WithFix("Do it in Mail. On Gmail, scripts often cannot move mail out of the inbox, except to the Trash.")
			}
			return f.outcome(v, landings), nil
		}),
		Settle: settling(s, s.settleFiling),
		Undo:   locked(s, s.undoFiling),
	}
}

func (f filing) progress(landings []landing) (touched, lost, whole bool) {
	whole = true
	for i, l := range landings {
		touched, lost, whole = touched || l.touched(f.Steps[i]), lost || l.Now == nil && f.Steps[i].To != nil, whole && l.shortfall(f.Steps[i]) == ""
	}
	return touched, lost, whole
}

func (f filing) spots() (spots []spot) {
	for _, st := range f.Steps {
		spots = append(spots, st.Before)
	}
	return spots
}

func (f filing) destinations(v view) (boxes []*mailbox) {
	for _, st := range f.Steps {
		if st.To != nil && v.at(*st.To) != nil && !slices.Contains(boxes, v.at(*st.To)) {
			boxes = append(boxes, v.at(*st.To))
		}
	}
	return boxes
}

func (b *mailbox) lists(id int) bool {
	return slices.ContainsFunc(b.rows, func(r *row) bool { return r.id == id })
}

// prepare checks the messages against the plan, and notes what will tell the result from what was there.
func (s *service) prepare(ctx context.Context, v view, f *filing) error {
	rows, err := s.find(ctx, v, f.spots())
	if err != nil {
		return err
	}
	destinations := f.destinations(v)
	if err := s.listIDs(ctx, destinations); err != nil {
		return err
	}
	for i, st := range f.Steps {
		if rows[i] == nil || spotOf(rows[i]) != st.Before || st.To != nil && v.at(*st.To) == nil {
			return fault.New(fault.Conflict, "A message or its mailbox changed in the meantime.").WithFix("Search again, and repeat the call with the new ids.")
		}
		f.Steps[i].Labelled = st.To != nil && v.at(*st.To).lists(st.Before.Row)
	}
	f.Begun, f.Highest = true, highestID(destinations)
	return nil
}

// file moves first and marks afterwards, so that a move that did nothing leaves no mark behind.
func (s *service) file(ctx context.Context, v view, f *filing, checkpoint func() error) ([]landing, error) {
	if err := s.prepare(ctx, v, f); err != nil {
		return nil, err
	}
	if err := checkpoint(); err != nil {
		return nil, err
	}
	var moves, marking []order
	landings := make([]landing, len(f.Steps))
	for i, st := range f.Steps {
		if landings[i].Now = &st.Before; st.To != nil {
			moves = append(moves, order{address: st.Before.address, MessageID: st.Before.MessageID, To: st.To, Copy: st.Copy})
		}
	}
	carryOut := func(orders []order) (err error) {
		if orders == nil {
			return nil
		}
		if _, err = ask(ctx, s, filingScript, orders); err != nil {
			s.changed(v.boxes()...)
			return err
		}
		landings, err = s.observe(ctx, v, *f, nil)
		return err
	}
	if err := carryOut(moves); err != nil {
		return nil, err
	}
	for i, st := range f.Steps {
		if now := landings[i].Now; landings[i].placed(st) && (st.Read != nil || st.Flag != nil) {
			marking = append(marking, order{address: now.address, MessageID: now.MessageID, Read: st.Read, Flag: st.Flag})
		}
	}
	err := carryOut(marking)
	return landings, err
}

func (s *service) settleFiling(ctx context.Context, v view, run worker.Run[filing]) (_ change.Verdict, none worker.Outcome[filed], _ error) {
	f := run.Data
	if !f.Begun {
		return change.NotLanded, none, nil
	}
	landings, err := s.observe(ctx, v, f, run.Taken)
	if err != nil {
		return "", none, err
	}
	touched, lost, whole := f.progress(landings)
	switch {
	case !touched && lost:
		return change.Unclear, none, nil
	case !touched:
		return change.NotLanded, none, nil
	case !whole:
		err = worker.AwaitLateWrite(&f.FirstLook, run.Now, func() error { return run.Checkpoint(ctx, f) })
	}
	return change.Landed, f.outcome(v, landings), err
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
