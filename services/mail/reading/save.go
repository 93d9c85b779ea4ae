package reading

import (
	"context"
	"strconv"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/reader"
	"kairos/shared/storage/files"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type saveArgs struct {
	ID         string `json:"id" is:"required"`
	Attachment string `json:"attachment" is:"required" help:"Its name, or its position from 1"`
}

// saving is the journal's record of saving an attachment.
type saving struct {
	Message store.Ref `json:"message"`
	Index   int       `json:"index"`
	Name    string    `json:"name"`
	files.Saving
}

func (s Reader) SaveAttachmentTool() worker.Tool {
	return worker.Write[result.AttachmentSaved](tool.Def{
		Name: "mail_save_attachment", Title: "Save an attachment", Effect: tool.Saves, Actions: []access.Action{access.Read},
		Description: "Save a message's attachment into the attachment folder. Never overwrites.", Example: `{"id":"ID","attachment":"invoice.pdf"}`,
	}, s.planSave)
}

func findAttachment(wanted string, all []reader.Attachment) (int, error) {
	positions := make([]int, len(all))
	for i := range positions {
		positions[i] = i
	}
	return names.Find("attachment", wanted, positions, func(i int) access.Collection {
		return access.Collection{ID: strconv.Itoa(i + 1), Name: all[i].Name, Path: safetext.Line(all[i].Name, 200)}
	})
}

func (s Reader) planSave(ctx context.Context, call worker.Call, args saveArgs) (none change.Intent, err error) {
	_, r, err := s.find(ctx, call, args.ID)
	if err != nil {
		return none, err
	}
	c, err := s.WholeContent(ctx, r, store.MostSourceBytes)
	if err == nil && len(c.Attachments) == 0 {
		err = errNoAttachments
	}
	if err != nil {
		return none, err
	}
	index, err := findAttachment(args.Attachment, c.Attachments)
	if err != nil {
		return none, err
	}
	name := c.Attachments[index].Name
	return s.SaveOperation().Plan(change.Intent{Outline: change.Outline{
		Action: "save", Summary: "Save the attachment " + safetext.Quote(name) + " of " + safetext.Quote(r.Header.Subject), FromOthers: true,
		Needs: []access.Need{store.RightTo(access.Read, r.Box)}, NoUndo: "Kairos does not remove files; delete it from the attachment folder yourself.",
	}}, saving{Message: store.RefOf(r), Index: index, Name: name, Saving: files.Saving{Folder: files.Folder(call.Files)}}), nil
}

func (s Reader) SaveOperation() worker.Operation[saving, string] {
	return worker.Operation[saving, string]{Name: "save-attachment", Apply: store.Applying(s.Store, s.save), Settle: settleSave}
}

func (d saving) outcome(path string) worker.Outcome[string] {
	return worker.Outcome[string]{After: path, Created: []string{path}, Result: result.AttachmentSaved{Path: path, Size: d.Size, Origin: tool.Others(true, "path")}}
}

func (s Reader) save(ctx context.Context, v mailbox.View, run worker.Run[saving]) (none worker.Outcome[string], err error) {
	d := run.Data
	r, c, err := s.FindWithContent(ctx, v, d.Message, store.MostSourceBytes)
	if err != nil {
		return none, err
	}
	if d.Index >= len(c.Attachments) || c.Attachments[d.Index].Name != d.Name {
		return none, fault.New(fault.Conflict, "The message's attachments have changed.")
	}
	c, index, err := s.InSource(ctx, r, c, d.Index)
	if err != nil {
		return none, err
	}
	extract := func(stage files.Stage) (string, error) { return s.Extract(ctx, r, c, index, stage) }
	path, err := d.Apply(d.Name, extract, func() error { return run.Checkpoint(ctx, d) })
	return d.outcome(path), err
}

func settleSave(_ context.Context, run worker.Run[saving]) (change.Verdict, worker.Outcome[string], error) {
	verdict, path := worker.SettleSaving(run.Data.Saving, run.Data.Name, run.CreatedByOtherChanges)
	return verdict, run.Data.outcome(path), nil
}
