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
	errLocked  = fault.New(fault.NotAllowed, "The note is locked, and Kairos never reads or writes a locked note.").WithFix("Do this in Notes, or remove the lock there. kairos_open shows it there.")
	errDeleted = fault.New(fault.Conflict, "The note is in Recently Deleted.").WithFix("Restore it with notes_move first.")
	errChanged = fault.New(fault.Conflict, "The note changed meanwhile.")
	errNoPlace = fault.New(fault.Unsupported, "Notes does not show which folder the note is in.")
	errIgnored = fault.New(fault.NotApplied, "Notes accepted the change but did not keep it. Nothing is changed.")

	errAttachmentsUnknown = fault.New(fault.Unavailable, "Notes failed to list the note's attachments.").WithFix("Try again in a moment.")
	errChangedSince       = fault.New(fault.Conflict, "The note was changed, moved or deleted since, so an undo would lose that.").
				WithFix("Make the change that you want with the other notes tools.")
)

// plan starts the intent of a change to this note. The summary goes on after the note's title.
func (n note) plan(action string, right access.Action, before, after string) change.Intent {
	return change.Intent{
		Outline: change.Outline{
			Action: action, Summary: before + " the note " + safetext.Quote(n.Title) + " in " + safetext.Line(n.in.Path, 80) + after,
			FromOthers: n.Shared, Needs: []access.Need{n.in.need(right)},
		},
		Items: []string{n.ID}, State: n.revision(),
	}
}

// checkShared makes a change that other people see need allow_shared and a preview.
func (a sharedArg) checkShared(intent *change.Intent, shared bool) error {
	if !shared {
		return nil
	}
	if !a.AllowShared {
		return fault.New(fault.NotAllowed, "The note or folder is shared, so other people would see this change.").
			WithFix("Ask the user, then call again with allow_shared.")
	}
	intent.Preview = true
	intent.FromOthers = true
	intent.Warnings = append(intent.Warnings, "This is shared: other people will see the change.")
	return nil
}

// checkWritable refuses a note whose content cannot be changed.
func (n note) checkWritable() error {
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
		err = n.checkWritable()
	}
	return n, err
}

// noteRef is the note that an intent is about, as it was then.
type noteRef struct {
	ID       string `json:"id"`
	Revision string `json:"revision"`
}

func (n note) noteRef() noteRef { return noteRef{n.ID, n.revision()} }

// fetchAsPlanned fetches the note that is about to be written.
func (s *service) fetchAsPlanned(ctx context.Context, was noteRef, in ...string) (note, error) {
	n, err := s.fetch(ctx, fetchRequest{ID: was.ID, Expected: in})
	isGone := fault.Is(err, fault.NotFound)
	hasChanged := err == nil && n.revision() != was.Revision
	if isGone || hasChanged {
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

// fetchAsLeft fetches the note for an undo. The front has checked that the connection sees its folder.
func (s *service) fetchAsLeft(ctx context.Context, call worker.Call, after state, backTo ...string) (note, error) {
	n, err := s.fetch(ctx, fetchRequest{ID: after.ID, Defaults: true, Expected: append(backTo, after.Folder)})
	n.asker = &call
	isGone := fault.Is(err, fault.NotFound)
	hasChanged := err == nil && (n.in.ID != after.Folder || n.state("").Content != after.Content)
	if isGone || hasChanged {
		return n, errChangedSince
	}
	return n, err
}

// settling makes a Settle that fetches the note and has judge decide. If the note is gone, the
// outcome is unclear.
func settling[D any](s *service, id func(D) string, judge func(context.Context, worker.Run[D], note) (change.Verdict, outcome, error)) func(context.Context, worker.Run[D]) (change.Verdict, outcome, error) {
	return func(ctx context.Context, run worker.Run[D]) (change.Verdict, outcome, error) {
		defer s.index.Wrote(id(run.Data))
		n, err := s.fetch(ctx, fetchRequest{ID: id(run.Data), AllFolders: true})
		if fault.Is(err, fault.NotFound) {
			return change.Unclear, outcome{}, nil
		}
		if err != nil {
			return "", outcome{}, err
		}
		return judge(ctx, run, n)
	}
}

// outcomeOrError turns the verdict on a note that was just written into Apply's answer.
func outcomeOrError(verdict change.Verdict, response outcome, err error) (outcome, error) {
	switch {
	case err != nil || verdict == change.Landed:
		return response, err
	case verdict == change.NotLanded:
		return response, errIgnored
	}
	return response, fault.New(fault.OutcomeUnknown, "Notes stored something else than was asked.").WithFix("Look at the note before trying again.")
}
