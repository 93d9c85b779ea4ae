package notes

import (
	"context"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

type sharedArg struct {
	AllowShared bool `json:"allow_shared" help:"If the user knows that others see it"`
}

type noteArgs struct {
	ID string `json:"id" is:"required"`
	sharedArg
}

var (
	errLocked  = fault.New(fault.NotAllowed, "The note is locked, and Kairos never reads or writes a locked note.").WithFix("Do this in Notes, or remove the lock there.")
	errDeleted = fault.New(fault.Conflict, "The note is in Recently Deleted.").WithFix("Restore it with notes_move first.")
	errChanged = fault.New(fault.Conflict, "The note changed meanwhile.")
	errNoPlace = fault.New(fault.Unsupported, "Notes does not show which folder the note is in.")
	errIgnored = fault.New(fault.NotApplied, "Notes accepted the change but did not keep it. Nothing is changed.")

	errAttachmentsUnknown = fault.New(fault.Unavailable, "Notes failed to list the note's attachments.").WithFix("Try again in a moment.")
	errChangedSince       = fault.New(fault.Conflict, "The note was changed, moved or deleted since, so an undo would lose that.").
				WithFix("Make the change that you want with the other notes tools.")
)

// plan starts the plan of a change to this note. The summary goes on after the note's title.
func (n note) plan(action string, right access.Action, before, after string) change.Plan {
	return change.Plan{
		Outline: change.Outline{
			Action: action, Summary: before + " the note " + safetext.Quote(n.Title) + " in " + safetext.Line(n.in.Path, 80) + after,
			FromOthers: n.Shared, Needs: []access.Need{n.in.need(right)},
		},
		Items: []string{n.ID}, State: n.revision(),
	}
}

// share makes a change that other people see need allow_shared and a preview.
func (a sharedArg) share(plan *change.Plan, shared bool) error {
	if !shared {
		return nil
	}
	if !a.AllowShared {
		return fault.New(fault.NotAllowed, "The note or folder is shared, so other people would see this change.").
			WithFix("Ask the user, then call again with allow_shared.")
	}
	plan.Preview, plan.FromOthers = true, true
	plan.Warnings = append(plan.Warnings, "This is shared: other people will see the change.")
	return nil
}

// writable refuses a note whose content cannot be changed.
func (n note) writable() error {
	switch {
	case n.Locked:
		return errLocked
	case n.in.Trash:
		return errDeleted
	case n.in.ID == "":
		return errNoPlace
	}
	return nil
}

func (s *service) openWritable(ctx context.Context, call worker.Call, id string) (note, error) {
	n, err := s.open(ctx, call, id)
	if err == nil {
		err = n.writable()
	}
	return n, err
}

// subject is the note that a plan is about, as it was then.
type subject struct {
	ID       string `json:"id"`
	Revision string `json:"revision"`
}

func (n note) subject() subject { return subject{n.ID, n.revision()} }

// asPlanned fetches the note that is about to be written.
func (s *service) asPlanned(ctx context.Context, was subject) (note, error) {
	n, err := s.get(ctx, was.ID)
	if fault.Is(err, fault.NotFound) || err == nil && n.revision() != was.Revision {
		return n, errChanged
	}
	return n, err
}

// state is how a change left a note. It goes by content and not by date, so that undoing a
// later change makes an earlier one undoable again.
type state struct {
	ID       string `json:"id"`
	Folder   string `json:"folder"`
	Modified int64  `json:"modified"`
	Content  string `json:"content"`
	// Ticks are those that the change wrote, which are the note's last.
	Ticks string `json:"ticks,omitempty"`
}

func (n note) state(ticks string) state {
	return state{n.ID, n.in.ID, n.Modified, rawjson.Hash(n.content.Markdown(), n.Attachments, n.Locked), ticks}
}

type outcome = worker.Outcome[state]

func (n note) outcome(now time.Time, ticks string, edit func(*result.NoteDetails)) outcome {
	response := n.details(now)
	edit(&response)
	return outcome{Result: response, After: n.state(ticks)}
}

// asLeft fetches the note for an undo. The front has checked that the connection sees its folder.
func (s *service) asLeft(ctx context.Context, after state) (note, error) {
	n, err := s.get(ctx, after.ID)
	if fault.Is(err, fault.NotFound) || err == nil && (n.in.ID != after.Folder || n.state("").Content != after.Content) {
		return n, errChangedSince
	}
	return n, err
}

// settling turns a look at the note into a Settle. A note that is gone shows nothing.
func settling[D any](s *service, id func(D) string, look func(context.Context, worker.Run[D], note) (change.Verdict, outcome, error)) func(context.Context, worker.Run[D]) (change.Verdict, outcome, error) {
	return func(ctx context.Context, run worker.Run[D]) (change.Verdict, outcome, error) {
		defer s.index.outdate()
		n, err := s.get(ctx, id(run.Data))
		if fault.Is(err, fault.NotFound) {
			return change.Unclear, outcome{}, nil
		}
		if err != nil {
			return "", outcome{}, err
		}
		return look(ctx, run, n)
	}
}

// concluded turns the look that follows a write into Apply's answer.
func concluded(verdict change.Verdict, response outcome, err error) (outcome, error) {
	switch {
	case err != nil || verdict == change.Landed:
		return response, err
	case verdict == change.NotLanded:
		return response, errIgnored
	}
	return response, fault.New(fault.OutcomeUnknown, "Notes stored something else than was asked.").WithFix("Look at the note before trying again.")
}
