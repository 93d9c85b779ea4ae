package notes

import (
	"context"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type moveArgs struct {
	noteArgs
	Folder string `json:"folder" is:"required" help:"Name, path or id"`
}

// move takes a note to another folder of its account.
type move struct {
	Note noteRef `json:"note"`
	From folder  `json:"from"`
	To   folder  `json:"to"`
	// Files is how many attachments the note had.
	Files int `json:"files,omitempty"`
}

type moveRequest struct {
	Note planned `json:"note"`
	From string  `json:"from"`
	To   string  `json:"to"`
}

var moveScript = writing[moveRequest]("move")

func (s *service) moveTool() worker.Tool {
	return worker.Write[result.NoteDetails](tool.Def{
		Name: "notes_move", Title: "Move a note", Effect: tool.Changes, Actions: []access.Action{access.Edit}, MayPreview: true,
		Description: "Move a note to another folder of its account. This also restores a deleted note.", Example: `{"id":"ID","folder":"iCloud/Work"}`,
	}, func(ctx context.Context, call worker.Call, args moveArgs) (change.Intent, error) {
		n, err := s.openAs(ctx, call, fetchRequest{ID: args.ID, AllFolders: true})
		if err != nil {
			return change.Intent{}, err
		}
		to, err := n.tree.withComing(ctx).named(args.Folder, call.Rights)
		if err != nil {
			return change.Intent{}, err
		}
		if to.Trash {
			return s.planTrash(n)
		}
		return s.planMove(n, to, args.sharedArg)
	})
}

func (s *service) planMove(n note, to folder, allow sharedArg) (change.Intent, error) {
	if n.in.ID == "" {
		return change.Intent{}, errNoPlace
	}
	if to.AccountID != n.in.AccountID {
		return change.Intent{}, fault.New(fault.Unsupported, "A script cannot move a note to another account safely.").WithFix("Drag it there in Notes. kairos_open shows it there.")
	}
	intent := n.plan("move", access.Edit, "Move", " to "+safetext.Line(to.Path, 80))
	intent.Needs = append(intent.Needs, to.need(access.Edit))
	intent.Changes = []change.Field{{Field: "folder", From: n.in.Path, To: to.Path}}
	if to.ID == n.in.ID {
		intent.Unchanged = rawjson.Of(n.details(clock.Now()))
	} else if err := allow.checkShared(&intent, n.Shared || to.Shared); err != nil {
		return intent, err
	}
	// The undo of a restore would trash the note again.
	if _, why := n.tree.trashVia(to, n.Shared || to.Shared); why != nil && n.in.Trash {
		intent.NoUndo = why.Message
	}
	return s.moving().Plan(intent, move{Note: n.noteRef(), From: n.in, To: to, Files: len(n.Attachments)}), nil
}

func (s *service) moving() worker.Operation[move, state] {
	return worker.Operation[move, state]{
		Name: "move", Apply: s.move, Undo: s.undoMove,
		Settle: settling(s, func(m move) string { return m.Note.ID }, judgeMove),
	}
}

func (s *service) move(ctx context.Context, run worker.Run[move]) (outcome, error) {
	defer s.index.Wrote(run.Data.Note.ID)
	m := run.Data
	n, err := s.fetchAsPlanned(ctx, m.Note, m.From.ID)
	if err == nil {
		n, err = s.moveTo(ctx, n, m.To.ID)
	}
	if err != nil {
		return outcome{}, err
	}
	return outcomeOrError(judgeMove(ctx, run, n))
}

// moveTo moves by script, and reads back.
func (s *service) moveTo(ctx context.Context, n note, folderID string) (note, error) {
	if _, err := moveScript.Run(ctx, s.app, moveRequest{n.planned(), n.in.ID, folderID}); err != nil {
		return n, err
	}
	return s.get(ctx, n.ID)
}

// moveOutOfDefault takes a note out of the default folder, in which a change has only parked it.
func (s *service) moveOutOfDefault(ctx context.Context, n note, folderID string) (note, error) {
	n, err := s.moveTo(ctx, n, folderID)
	if err == nil && n.in.ID != folderID {
		err = fault.New(fault.OutcomeUnknown, "The note is in the default folder, and not in its own yet.")
	}
	return n, err
}

func judgeMove(_ context.Context, run worker.Run[move], n note) (change.Verdict, outcome, error) {
	m := run.Data
	switch n.in.ID {
	case m.From.ID:
		return change.NotLanded, outcome{}, nil
	case m.To.ID:
		if n.lostFiles(m.Files) {
			break
		}
		return change.Landed, n.outcome(run.Now, "", func(r *result.NoteDetails) { r.From = m.From.Path }), nil
	}
	return change.Unclear, outcome{}, nil
}

func (s *service) undoMove(ctx context.Context, call worker.Call, done worker.Done[move, state]) (change.Intent, error) {
	n, err := s.fetchAsLeft(ctx, call, done.After, done.Data.From.ID)
	if err != nil {
		return change.Intent{}, err
	}
	if done.Data.From.Trash {
		return s.planTrash(n)
	}
	return s.planMoveBack(n, done.Data.From)
}

func (s *service) planMoveBack(n note, from folder) (change.Intent, error) {
	back, exists := n.tree.byID[from.ID]
	if !exists {
		return change.Intent{}, fault.New(fault.Conflict, "The folder that the note came from is gone.").WithFix("Choose another with notes_move.")
	}
	return s.planMove(n, back, sharedArg{AllowShared: true})
}
