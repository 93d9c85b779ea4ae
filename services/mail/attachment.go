package mail

import (
	"context"
	"os"
	"strconv"

	"kairos/services/mail/message"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/storage/files"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type attachmentJob struct {
	rowAddress
	Name string `json:"name"`
	// Namesake counts the earlier files with the same name.
	Namesake int    `json:"namesake"`
	Path     string `json:"path"`
}

// attachmentScript changes nothing in Mail.
var attachmentScript = reading[attachmentJob, struct{}]("attachment")

// extract puts one of a message's files on the stage: from its source, or through Mail
// where that is too large or the file in it is damaged.
func (s *service) extract(ctx context.Context, r *row, c content, index int, stage files.Stage) (string, error) {
	file := c.Attachments[index]
	if file.NotArrived {
		return "", errNotArrived
	}
	path, err := stage.Path(file.Name)
	if err != nil {
		return "", err
	}
	if file.Data != nil {
		return path, os.WriteFile(path, file.Data, 0o600)
	}
	_, err = ask(ctx, s, attachmentScript, attachmentJob{r.address(), file.Name, len(namesakes(c.Attachments[:index], file.Name)), path})
	if err != nil && !fault.Is(err, fault.Internal) {
		return "", err
	}
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil || !c.isWholeFile(file, int(info.Size())) {
		return "", fault.New(fault.NotApplied, "Mail did not hand over the whole attachment %s; it may not be downloaded.", safetext.Quote(file.Name)).
			WithFix("Open the message in Mail while online, and call again. kairos_open shows it there.")
	}
	return path, nil
}

// isWholeFile judges the size of a file that Mail saved.
func (c content) isWholeFile(file message.Attachment, written int) bool {
	if c.source != "" {
		return written > 0 || file.Size == 0 // the source has shown that all is there
	}
	// Mail's figure may be that of the file in base64, with its line ends.
	const leastShare, mostShare = 0.72, 0.76
	share := float64(written) / float64(max(file.Size, 1))
	fitsBase64 := leastShare < share && share < mostShare
	return written >= file.Size || fitsBase64
}

func namesakes(all []message.Attachment, name string) (positions []int) {
	for i, file := range all {
		if files.CleanName(file.Name) == files.CleanName(name) {
			positions = append(positions, i)
		}
	}
	return positions
}

// inSource finds a file of Mail's list in the source of a large message, which alone proves it whole.
func (s *service) inSource(ctx context.Context, r *row, listed content, index int) (content, int, error) {
	if listed.source != "" {
		return listed, index, nil
	}
	c, err := s.wholeContent(ctx, r, mostFileSourceBytes)
	name := listed.Attachments[index].Name
	if found := namesakes(c.Attachments, name); len(found) == len(namesakes(listed.Attachments, name)) {
		return c, found[len(namesakes(listed.Attachments[:index], name))], err
	}
	return listed, index, err
}

type saveArgs struct {
	ID         string `json:"id" is:"required"`
	Attachment string `json:"attachment" is:"required" help:"Its name, or its position from 1"`
}

// saving is the journal's record of saving an attachment.
type saving struct {
	Message messageRef `json:"message"`
	Index   int        `json:"index"`
	Name    string     `json:"name"`
	files.Saving
}

func (s *service) saveAttachmentTool() worker.Tool {
	return worker.Write[result.AttachmentSaved](tool.Def{
		Name: "mail_save_attachment", Title: "Save an attachment", Effect: tool.Saves, Actions: []access.Action{access.Read},
		Description: "Save a message's attachment into the attachment folder. Never overwrites.", Example: `{"id":"ID","attachment":"invoice.pdf"}`,
	}, locked(s, s.planSave))
}

func findAttachment(wanted string, all []message.Attachment) (int, error) {
	positions := make([]int, len(all))
	for i := range positions {
		positions[i] = i
	}
	return names.Find("attachment", wanted, positions, func(i int) access.Collection {
		return access.Collection{ID: strconv.Itoa(i + 1), Name: all[i].Name, Path: safetext.Line(all[i].Name, 200)}
	})
}

func (s *service) planSave(ctx context.Context, call worker.Call, args saveArgs) (none change.Plan, err error) {
	v, err := s.view(ctx, call, freshFor)
	if err != nil {
		return none, err
	}
	r, err := s.resolveOne(ctx, v, args.ID, false)
	if err != nil {
		return none, err
	}
	c, err := s.wholeContent(ctx, r, mostSourceBytes)
	if err != nil {
		return none, err
	}
	if len(c.Attachments) == 0 {
		return none, errNoAttachments
	}
	index, err := findAttachment(args.Attachment, c.Attachments)
	if err != nil {
		return none, err
	}
	name := c.Attachments[index].Name
	return s.saveOperation().Plan(change.Plan{Outline: change.Outline{
		Action: "save", Summary: "Save the attachment " + safetext.Quote(name) + " of " + safetext.Quote(r.head.Subject), FromOthers: true,
		Needs: []access.Need{need(access.Read, r.box)}, NoUndo: "Kairos does not remove files; delete it from the attachment folder yourself.",
	}}, saving{Message: refOf(r), Index: index, Name: name, Saving: files.Saving{Folder: files.Folder(call.Files)}}), nil
}

func (s *service) saveOperation() worker.Operation[saving, string] {
	return worker.Operation[saving, string]{Name: "save-attachment", Apply: applying(s, s.save), Settle: settleSave}
}

func (d saving) outcome(path string) worker.Outcome[string] {
	return worker.Outcome[string]{After: path, Created: []string{path}, Result: result.AttachmentSaved{Path: path, Size: d.Size, Origin: tool.Others(true, "path")}}
}

func (s *service) save(ctx context.Context, v view, run worker.Run[saving]) (none worker.Outcome[string], err error) {
	d := run.Data
	r, err := s.findAgain(ctx, v, d.Message)
	if err != nil {
		return none, err
	}
	c, err := s.wholeContent(ctx, r, mostSourceBytes)
	if err != nil {
		return none, err
	}
	if d.Index >= len(c.Attachments) || c.Attachments[d.Index].Name != d.Name {
		return none, fault.New(fault.Conflict, "The message's attachments have changed.")
	}
	c, index, err := s.inSource(ctx, r, c, d.Index)
	if err != nil {
		return none, err
	}
	extract := func(stage files.Stage) (string, error) { return s.extract(ctx, r, c, index, stage) }
	path, err := d.Apply(d.Name, extract, func() error { return run.Checkpoint(ctx, d) })
	return d.outcome(path), err
}

func settleSave(_ context.Context, run worker.Run[saving]) (change.Verdict, worker.Outcome[string], error) {
	verdict, path := worker.SettleSaving(run.Data.Saving, run.Data.Name, run.CreatedByOtherChanges)
	return verdict, run.Data.outcome(path), nil
}
