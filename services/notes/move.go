package notes

import (
	"context"
	"strings"

	"kairos/shared/access"
	"kairos/shared/change"
	"kairos/shared/clock"
	"kairos/shared/fault"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// recoverableDays is how long Notes keeps a deleted note.
const recoverableDays = 30

type moveArgs struct {
	noteArgs
	Folder string `json:"folder" is:"required" help:"Name, path or id"`
}

// move takes a note to another folder or, without To, to the trash.
type move struct {
	Note subject `json:"note"`
	From folder  `json:"from"`
	To   folder  `json:"to,omitzero"`
	// Own says that Kairos created the note in From, which is therefore no trash.
	Own bool `json:"own,omitempty"`
}

type moveRequest struct {
	Note  planned  `json:"note"`
	From  string   `json:"from"`
	To    string   `json:"to,omitempty"`
	Trash []string `json:"trash"`
}

type trashResult struct {
	tool.Clock
	Trashed         shownNote `json:"trashed"`
	RecoverableDays int       `json:"recoverable_days"`
}

var (
	moveScript  = writing[moveRequest]("move")
	trashScript = writing[moveRequest]("trash")
)

func (s *service) moveTool() worker.Tool {
	return worker.Write(tool.Def{
		Name: "notes_move", Title: "Move a note", Effect: tool.Changes, Actions: []access.Action{access.Edit}, MayPreview: true,
		Description: "Move a note to another folder of its account. This also restores a deleted note.", Example: `{"id":"ID","folder":"iCloud/Work"}`,
	}, func(ctx context.Context, call worker.Call, args moveArgs) (change.Plan, error) {
		n, err := s.open(ctx, call, args.ID)
		if err != nil {
			return change.Plan{}, err
		}
		to, err := n.tree.named(args.Folder, call.Rights)
		if err != nil {
			return change.Plan{}, err
		}
		if to.Trash {
			return s.planTrash(ctx, n, false)
		}
		return s.planMove(n, to, args.sharedArg)
	})
}

func (s *service) trashTool() worker.Tool {
	return worker.Write(tool.Def{
		Name: "notes_trash", Title: "Trash a note", Effect: tool.Removes, Actions: []access.Action{access.Delete}, MayPreview: true,
		Description: "Move a note to Recently Deleted, where it stays 30 days. Never deletes for good.", Example: `{"id":"ID"}`,
	}, func(ctx context.Context, call worker.Call, args noteArgs) (change.Plan, error) {
		n, err := s.open(ctx, call, args.ID)
		if err != nil {
			return change.Plan{}, err
		}
		return s.planTrash(ctx, n, false)
	})
}

func (s *service) planMove(n note, to folder, allow sharedArg) (change.Plan, error) {
	if n.in.ID == "" {
		return change.Plan{}, errNoPlace
	}
	if to.AccountID != n.in.AccountID {
		return change.Plan{}, fault.New(fault.Unsupported, "A script cannot move a note to another account safely.").WithFix("Drag it there in Notes.")
	}
	plan := n.plan("move", access.Edit, "Move", " to "+plain.Line(to.Path, 80))
	plan.Needs, plan.Changes = append(plan.Needs, to.need(access.Edit)), []change.Field{{Field: "folder", From: n.in.Path, To: to.Path}}
	if to.ID == n.in.ID {
		plan.Unchanged = rawjson.Of(n.result(clock.Now()))
	} else if err := allow.share(&plan, n.Shared || to.Shared); err != nil {
		return plan, err
	}
	if why := to.neverTrashed(n.Shared || to.Shared); why != nil && n.in.Trash {
		plan.NoUndo = why.Message
	}
	return s.moving().Plan(plan, move{Note: n.subject(), From: n.in, To: to}), nil
}

// neverTrashed says why a note in this folder might be gone for good once deleted.
func (f folder) neverTrashed(shared bool) *fault.Error {
	const fix = "Delete it in Notes, or move it to another folder."
	switch {
	case ofMail(f.ID):
		return fault.New(fault.NotAllowed, "A mail account may have no Recently Deleted, so Kairos does not trash its notes.").WithFix(fix)
	case shared:
		return fault.New(fault.NotAllowed, "A shared note may not be recoverable, so Kairos does not trash it.").WithFix(fix)
	}
	return nil
}

// mightBeTrash reports whether the folder could be Recently Deleted under a name that Kairos
// does not know. That is a top-level folder without subfolders, and an account has only one.
func (t tree) mightBeTrash(f folder) bool {
	if f.Default || len(f.Within) > 0 || len(t.where(func(other folder) bool { return other.within(f) })) > 1 {
		return false
	}
	return strings.HasSuffix(f.ID, "/ICFolder/p2") || len(t.where(func(other folder) bool { return other.Trash && other.AccountID == f.AccountID })) == 0
}

// sureOfTrash refuses unless the note is certainly not in a trash, where a delete destroys it.
func (s *service) sureOfTrash(ctx context.Context, n note, own bool) error {
	if own || !n.tree.mightBeTrash(n.in) {
		return nil
	}
	if _, err := s.readByShortcut(ctx, n); err != nil {
		return fault.New(fault.NotAllowed, "Kairos knows no Recently Deleted in this account, so the note's folder might be it, and deleting there would destroy the note.").
			WithFix("Move the note to the default folder first. If Recently Deleted has another name on this Mac, add that to notes_trash_names in the settings.")
	}
	return nil
}

func (s *service) planTrash(ctx context.Context, n note, own bool) (change.Plan, error) {
	switch why := n.in.neverTrashed(n.Shared); {
	case n.in.Trash:
		return change.Plan{}, fault.New(fault.Conflict, "The note is in Recently Deleted already, and Kairos never deletes a note for good.").WithFix("There is nothing to do.")
	case n.in.ID == "":
		return change.Plan{}, errNoPlace
	case why != nil:
		return change.Plan{}, why
	}
	plan := n.plan("trash", access.Delete, "Move", " to Recently Deleted")
	plan.Removes, plan.Changes = 1, []change.Field{{Field: "folder", From: n.in.Path, To: "Recently Deleted"}}
	return s.moving().Plan(plan, move{Note: n.subject(), From: n.in, Own: own}), s.sureOfTrash(ctx, n, own)
}

func (s *service) moving() worker.Operation[move, state] {
	return worker.Operation[move, state]{
		Name: "move", Apply: s.move, Undo: s.undoMove,
		Settle: settling(s, func(m move) string { return m.Note.ID }, lookForMove),
	}
}

func (s *service) move(ctx context.Context, run worker.Run[move]) (outcome, error) {
	defer s.index.outdate()
	m, script := run.Data, moveScript
	n, err := s.asPlanned(ctx, m.Note)
	if err == nil && m.To.ID == "" {
		script, err = trashScript, s.sureOfTrash(ctx, n, m.Own)
	}
	if err == nil {
		_, err = script.Run(ctx, s.app, moveRequest{n.planned(), m.From.ID, m.To.ID, n.tree.trashIDs()})
	}
	if err == nil {
		n, err = s.get(ctx, n.ID)
	}
	if err != nil {
		return outcome{}, err
	}
	return concluded(lookForMove(ctx, run, n))
}

func lookForMove(_ context.Context, run worker.Run[move], n note) (change.Verdict, outcome, error) {
	switch m := run.Data; {
	case n.in.ID == m.From.ID:
		return change.NotLanded, outcome{}, nil
	case m.To.ID != "" && n.in.ID == m.To.ID:
		return change.Landed, n.outcome(run.Now, "", func(r *noteResult) { r.From = m.From.Path }), nil
	case m.To.ID == "" && (n.in.Trash || n.in.ID != "" && n.tree.mightBeTrash(n.in)):
		// It is shown in the folder that it left, since the connection may see no trash.
		trashed := show(n.header, m.From, run.Now)
		trashed.Deleted = true
		return change.Landed, outcome{Result: trashResult{tool.ClockAt(run.Now), trashed, recoverableDays}, After: n.state("")}, nil
	}
	return change.Unclear, outcome{}, nil
}

func (s *service) undoMove(ctx context.Context, _ worker.Call, done worker.Done[move, state]) (change.Plan, error) {
	n, err := s.asLeft(ctx, done.After)
	if err != nil {
		return change.Plan{}, err
	}
	if done.Data.From.Trash {
		return s.planTrash(ctx, n, false)
	}
	back, exists := n.tree.byID[done.Data.From.ID]
	if !exists {
		return change.Plan{}, fault.New(fault.Conflict, "The folder that the note came from is gone.").WithFix("Choose another with notes_move.")
	}
	plan, err := s.planMove(n, back, sharedArg{AllowShared: true})
	if done.Data.To.ID == "" {
		plan.Needs = []access.Need{back.need(access.Edit)} // whoever trashed it need not see the trash
	}
	return plan, err
}
