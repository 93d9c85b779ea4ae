package notes

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/storage/files"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type addAttachmentArgs struct {
	noteArgs
	File string `json:"file" is:"required" help:"Its name in the attachment folder"`
}

type saveAttachmentArgs struct {
	ID         string `json:"id" is:"required"`
	Attachment string `json:"attachment" is:"required" help:"Id or name"`
}

// attaching adds a file to a note that had the attachments Known.
type attaching struct {
	Note  noteRef      `json:"note"`
	File  files.File   `json:"file"`
	Known []attachment `json:"known,omitempty"`
}

// saving copies an attachment into the attachment folder.
type saving struct {
	Note       string     `json:"note"`
	Attachment attachment `json:"attachment"`
	Shared     bool       `json:"shared,omitempty"`
	files.Saving
}

type attachRequest struct {
	Note planned `json:"note"`
	Path string  `json:"path"`
}

type saveRequest struct {
	ID         string `json:"id"`
	Attachment string `json:"attachment"`
	Path       string `json:"path"`
}

var (
	attachScript = writing[attachRequest]("attach")
	saveScript   = reading[saveRequest, nothing]("save")
)

func (s *service) addAttachmentTool() worker.Tool {
	return worker.Write[result.AttachmentAdded](tool.Def{
		Name: "notes_add_attachment", Title: "Attach a file to a note", Effect: tool.Adds, Actions: []access.Action{access.Edit}, MayPreview: true,
		Description: "Attach a file from this connection's attachment folder (see kairos_help). Cannot be undone.", Example: `{"id":"ID","file":"plan.pdf"}`,
	}, func(ctx context.Context, call worker.Call, args addAttachmentArgs) (change.Intent, error) {
		file, err := files.Folder(call.Files).Find(args.File)
		if err != nil {
			return change.Intent{}, err
		}
		n, err := s.openWritable(ctx, call, args.ID)
		if err != nil {
			return change.Intent{}, err
		}
		if n.AttachmentsUnknown {
			return change.Intent{}, errAttachmentsUnknown
		}
		intent := n.plan("attach", access.Edit, "Attach "+safetext.Quote(file.Name())+" to", "")
		intent.State = rawjson.Hash(intent.State, file)
		intent.Changes = []change.Field{{Field: "attachment", To: file.Path}}
		intent.NoUndo = "A script cannot remove an attachment safely. Delete it in Notes. kairos_open shows it there."
		if err := args.checkShared(&intent, n.Shared); err != nil {
			return intent, err
		}
		return s.attaching().Plan(intent, attaching{n.noteRef(), file, n.Attachments}), nil
	})
}

func (s *service) attaching() worker.Operation[attaching, state] {
	return worker.Operation[attaching, state]{
		Name: "attach", Apply: s.attach,
		Settle: settling(s, func(a attaching) string { return a.Note.ID }, judgeAttach),
	}
}

func (s *service) attach(ctx context.Context, run worker.Run[attaching]) (outcome, error) {
	defer s.index.Wrote(run.Data.Note.ID)
	n, err := s.fetchAsPlanned(ctx, run.Data.Note)
	if err != nil {
		return outcome{}, err
	}
	stage, err := files.NewStage()
	if err != nil {
		return outcome{}, err
	}
	defer stage.Close()
	path, err := stage.Take(files.Folder(run.Files), run.Data.File)
	if err == nil {
		_, err = attachScript.Run(ctx, s.app, attachRequest{n.planned(), path})
	}
	if err == nil {
		n, err = s.get(ctx, n.ID)
	}
	if err != nil {
		return outcome{}, err
	}
	return outcomeOrError(judgeAttach(ctx, run, n))
}

func judgeAttach(_ context.Context, run worker.Run[attaching], n note) (change.Verdict, outcome, error) {
	if n.AttachmentsUnknown {
		return "", outcome{}, errAttachmentsUnknown
	}
	added := list.Drop(n.Attachments, func(a attachment) bool {
		return slices.ContainsFunc(run.Data.Known, func(known attachment) bool { return known.ID == a.ID })
	})
	at := slices.IndexFunc(added, func(a attachment) bool { return fold.Text(a.Name) == fold.Text(files.CleanName(run.Data.File.Name())) })
	lostSome := len(n.Attachments) < len(run.Data.Known)
	gainedOnlyOthers := at < 0 && len(added) > 0
	switch {
	case n.Locked || lostSome || gainedOnlyOthers:
		return change.Unclear, outcome{}, nil
	case at < 0:
		return change.NotLanded, outcome{}, nil
	case len(n.Attachments) == len(run.Data.Known): // the file is there, but another is not
		return change.Unclear, outcome{}, nil
	}
	response := result.AttachmentAdded{NoteAttachment: result.NoteAttachment(added[at]), NoteID: n.ID, Added: len(n.Attachments) - len(run.Data.Known)}
	if response.Added > 1 {
		response.Adjusted = []string{fmt.Sprintf("Notes made %d attachments of the one file. Delete the extra in Notes; a script cannot do that safely.", response.Added)}
	}
	return change.Landed, outcome{Result: response, After: n.state("")}, nil
}

// lostFiles reports that the note has fewer attachments than it had.
func (n note) lostFiles(had int) bool {
	return !n.AttachmentsUnknown && !n.Locked && len(n.Attachments) < had
}

func (s *service) saveAttachmentTool() worker.Tool {
	return worker.Write[result.AttachmentSaved](tool.Def{
		Name: "notes_save_attachment", Title: "Save a note's attachment", Effect: tool.Saves,
		Description: "Save an attachment into this connection's attachment folder. Never overwrites.", Example: `{"id":"ID","attachment":"plan.pdf"}`,
	}, func(ctx context.Context, call worker.Call, args saveAttachmentArgs) (change.Intent, error) {
		n, err := s.open(ctx, call, args.ID)
		if err != nil {
			return change.Intent{}, err
		}
		a, err := n.findFile(args.Attachment)
		if err != nil {
			return change.Intent{}, err
		}
		intent := n.plan("save", access.Read, "Save "+safetext.Quote(a.Name)+" from", "")
		intent.Items = nil
		intent.NoUndo = "It only saved a file, which you can delete."
		return s.saving().Plan(intent, saving{Note: n.ID, Attachment: a, Shared: n.Shared, Saving: files.Saving{Folder: files.Folder(call.Files)}}), nil
	})
}

// findFile finds an attachment that is a file, by id or name.
func (n note) findFile(wanted string) (attachment, error) {
	switch {
	case n.Locked:
		return attachment{}, errLocked
	case n.AttachmentsUnknown:
		return attachment{}, errAttachmentsUnknown
	case len(n.Attachments) == 0:
		return attachment{}, fault.New(fault.NotFound, "The note has no attachments.")
	}
	a, err := names.Find("attachment", wanted, n.Attachments, func(a attachment) access.Collection {
		name := safetext.Visible(a.Name)
		return access.Collection{ID: a.ID, Name: a.Name, Path: cmp.Or(name, a.ID)}
	})
	if err == nil && a.URL != "" {
		err = fault.New(fault.Unsupported, "This attachment is a link, not a file.").WithFix("notes_read gives its url.")
	}
	return a, err
}

func (s *service) saving() worker.Operation[saving, nothing] {
	return worker.Operation[saving, nothing]{Name: "save", Apply: s.save, Settle: settleSave}
}

func (v saving) outcome(path string) worker.Outcome[nothing] {
	saved := result.AttachmentSaved{Path: path, Size: v.Size, Origin: tool.Others(v.Shared, "path")}
	return worker.Outcome[nothing]{Result: saved, Created: []string{path}}
}

func (s *service) save(ctx context.Context, run worker.Run[saving]) (worker.Outcome[nothing], error) {
	v := run.Data
	extract := func(stage files.Stage) (string, error) { return s.extract(ctx, v, stage) }
	path, err := v.Apply(v.Attachment.Name, extract, func() error { return run.Checkpoint(ctx, v) })
	return v.outcome(path), err
}

// extract has Notes put the attachment on the stage.
func (s *service) extract(ctx context.Context, v saving, stage files.Stage) (string, error) {
	staged, err := stage.Path(v.Attachment.Name)
	if err != nil {
		return "", err
	}
	if _, err := saveScript.Run(ctx, s.app, saveRequest{v.Note, v.Attachment.ID, staged}); err != nil {
		return "", err
	}
	info, err := os.Lstat(staged)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return "", fault.New(fault.NotApplied, "Notes saved no file with content for this attachment.").WithFix("Open the note in Notes, so that it is downloaded, and call again. kairos_open shows it there.")
	}
	return staged, nil
}

func settleSave(_ context.Context, run worker.Run[saving]) (change.Verdict, worker.Outcome[nothing], error) {
	verdict, path := worker.SettleSaving(run.Data.Saving, run.Data.Attachment.Name, run.CreatedByOtherChanges)
	return verdict, run.Data.outcome(path), nil
}
