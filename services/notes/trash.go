package notes

import (
	"context"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// recoverableDays is how long Notes keeps a deleted note.
const recoverableDays = 30

// trashing sends a note to Recently Deleted. Deleting one that is there already destroys it,
// and no name proves which folder that is. So a note is deleted only in Via, a folder that
// cannot be the trash: From itself, or else the default folder, to which it is moved first.
type trashing struct {
	Note noteRef `json:"note"`
	From folder  `json:"from"`
	Via  string  `json:"via"`
	// Stranded is when settling first found that the note was moved to Via, and not deleted.
	Stranded time.Time `json:"stranded,omitzero"`
}

var trashScript = writing[moveRequest]("trash")

func (s *service) trashTool() worker.Tool {
	return worker.Write[result.NoteTrashed](tool.Def{
		Name: "notes_trash", Title: "Trash a note", Effect: tool.Removes, Actions: []access.Action{access.Delete}, MayPreview: true,
		Description: "Move a note to Recently Deleted, where it stays 30 days. Never deletes for good.", Example: `{"id":"ID"}`,
	}, func(ctx context.Context, call worker.Call, args noteArgs) (change.Intent, error) {
		n, err := s.openAs(ctx, call, fetchRequest{ID: args.ID, Defaults: true})
		if err != nil {
			return change.Intent{}, err
		}
		return s.planTrash(n)
	})
}

// whyNotTrashable says why a note in this folder might be gone for good once deleted.
func (f folder) whyNotTrashable(shared bool) *fault.Error {
	const fix = "Delete it in Notes, or move it to another folder. kairos_open shows it there."
	switch {
	case isInMailAccount(f.ID):
		return fault.New(fault.NotAllowed, "A mail account may have no Recently Deleted, so Kairos does not trash its notes.").WithFix(fix)
	case shared:
		return fault.New(fault.NotAllowed, "A shared note may not be recoverable, so Kairos does not trash it.").WithFix(fix)
	}
	return nil
}

// mightBeTrash goes by the folder's place alone: the trash is at the top, and has no subfolders.
func (t tree) mightBeTrash(f folder) bool {
	return f.ID != "" && !f.Default && len(f.Within) == 0 && len(t.where(func(other folder) bool { return other.within(f) })) == 1
}

// trashVia is the folder in which a note of in is deleted, or why there is none.
func (t tree) trashVia(in folder, shared bool) (folder, *fault.Error) {
	via := in
	if t.mightBeTrash(via) {
		via = t.defaultOf(via.AccountID)
	}
	if why := in.whyNotTrashable(shared); why != nil {
		return via, why
	}
	if via.ID == "" || via.Shared || via.Trash {
		return via, fault.New(fault.NotAllowed, "Kairos cannot prove that the note's folder is not Recently Deleted, where deleting would destroy it.").
			WithFix("Delete it in Notes. kairos_open shows it there.")
	}
	return via, nil
}

func (s *service) planTrash(n note) (change.Intent, error) {
	via, why := n.tree.trashVia(n.in, n.Shared)
	switch {
	case n.in.Trash:
		return change.Intent{}, fault.New(fault.Conflict, "The note is in Recently Deleted already, and Kairos never deletes a note for good.").WithFix("There is nothing to do.")
	case n.in.ID == "":
		return change.Intent{}, errNoPlace
	case why != nil:
		return change.Intent{}, why
	}
	intent := n.plan("trash", access.Delete, "Move", " to Recently Deleted")
	intent.Removes = 1
	intent.Changes = []change.Field{{Field: "folder", From: n.in.Path, To: "Recently Deleted"}}
	return s.trashing().Plan(intent, trashing{Note: n.noteRef(), From: n.in, Via: via.ID}), nil
}

func (s *service) trashing() worker.Operation[trashing, state] {
	return worker.Operation[trashing, state]{
		Name: "trash", Apply: s.trash, Undo: s.undoTrash,
		Settle: settling(s, func(t trashing) string { return t.Note.ID }, s.settleTrash),
	}
}

func (s *service) trash(ctx context.Context, run worker.Run[trashing]) (outcome, error) {
	defer s.index.Wrote(run.Data.Note.ID)
	t := run.Data
	n, err := s.fetchAsPlanned(ctx, t.Note)
	if err != nil {
		return outcome{}, err
	}
	if _, err = trashScript.Run(ctx, s.app, moveRequest{n.planned(), t.From.ID, t.Via}); err != nil {
		return outcome{}, err
	}
	if n, err = s.fetch(ctx, fetchRequest{ID: n.ID, Defaults: true, Expected: append(n.tree.trashIDs(), t.From.ID)}); err != nil {
		return outcome{}, err
	}
	if n.in.ID == t.From.ID && t.Via != t.From.ID {
		return outcome{}, fault.New(fault.NotApplied, "The note is deleted already: its folder is Recently Deleted, under a name that Kairos does not know.").
			WithFix("Add the folder's name to notes_trash_names in the settings.")
	}
	return outcomeOrError(s.judgeTrash(ctx, run, n))
}

// settleTrash leaves a stranded note in Via until the interrupted delete can no longer land.
// From may be the trash, where that delete would destroy it.
func (s *service) settleTrash(ctx context.Context, run worker.Run[trashing], n note) (change.Verdict, outcome, error) {
	t := run.Data
	if n.in.ID == t.Via && t.Via != t.From.ID {
		if err := worker.AwaitLateWrite(&t.Stranded, run.Now, func() error { return run.Checkpoint(ctx, t) }); err != nil {
			return "", outcome{}, err
		}
	}
	return s.judgeTrash(ctx, run, n)
}

// judgeTrash also repairs: a note that was left in Via goes back. It is never deleted
// again, since an earlier delete could still land.
func (s *service) judgeTrash(ctx context.Context, run worker.Run[trashing], n note) (change.Verdict, outcome, error) {
	t := run.Data
	_, fromExists := n.tree.byID[t.From.ID]
	switch {
	case n.in.ID == t.From.ID:
		return change.NotLanded, outcome{}, nil
	case n.in.ID == t.Via && fromExists:
		_, err := s.moveOutOfDefault(ctx, n, t.From.ID)
		return change.NotLanded, outcome{}, err
	case n.in.Trash || n.tree.mightBeTrash(n.in):
		// It is shown in the folder that it left, since the connection may see no trash.
		trashed := show(n.Header, t.From, run.Now)
		trashed.Deleted = true
		response := result.NoteTrashed{Clock: tool.ClockAt(run.Now), Trashed: trashed, RecoverableDays: recoverableDays}
		return change.Landed, outcome{Result: response, After: n.state("")}, nil
	}
	return change.Unclear, outcome{}, nil
}

func (s *service) undoTrash(ctx context.Context, call worker.Call, done worker.Done[trashing, state]) (change.Intent, error) {
	n, err := s.fetchAsLeft(ctx, call, done.After, done.Data.From.ID)
	if err != nil {
		return change.Intent{}, err
	}
	intent, err := s.planMoveBack(n, done.Data.From)
	// Whoever trashed it need not see the trash.
	intent.Needs = []access.Need{n.tree.byID[done.Data.From.ID].need(access.Edit)}
	return intent, err
}
