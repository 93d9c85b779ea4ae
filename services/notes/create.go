package notes

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"kairos/services/notes/document"
	"kairos/services/notes/shortcuts"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type createArgs struct {
	Title    string `json:"title" is:"required"`
	Markdown string `json:"markdown" is:"text" help:"The text below the title"`
	Folder   string `json:"folder" help:"Name, path or id"`
	sharedArg
}

// creation is a new note.
type creation struct {
	// Markdown starts with the title.
	Markdown string `json:"markdown"`
	Folder   folder `json:"folder"`
	// Via is the default folder, in which the shortcut creates. Without it a script does.
	Via        string   `json:"via,omitempty"`
	MacOS      int      `json:"macos"`
	Downgraded []string `json:"downgraded,omitempty"`
	// TitleIsGuess says that a connection with a limit on Notes chose the title: see guesses.
	TitleIsGuess bool `json:"title_is_guess,omitempty"`
	// Since and Known, set just before writing, tell the new note from those that were there.
	Since int64    `json:"since,omitempty"`
	Known []string `json:"known,omitempty"`
	// Highest is the number of the newest id before. It finds the note even if the clock is set back behind Since.
	Highest *int `json:"highest,omitempty"`
}

type recentRequest struct {
	Folders []string `json:"folders"`
	Since   int64    `json:"since"`
	Known   []string `json:"known"`
	Patient bool     `json:"patient"`
	// Above adds the notes whose ids have a higher number, and WithLast the one with the highest.
	Above    *int `json:"above"`
	WithLast bool `json:"with_last"`
}

type createRequest struct {
	Folder string `json:"folder"`
	HTML   string `json:"html"`
}

var (
	recentScript = reading[recentRequest, []string]("recent")
	createScript = writing[createRequest]("create")
)

func (s *service) createTool() worker.Tool {
	return worker.Write[result.NoteDetails](tool.Def{
		Name: "notes_create", Title: "Create a note", Effect: tool.Adds, Actions: []access.Action{access.Create}, MayPreview: true,
		Description: "Create a note from Markdown, with real headings, tables and checklists (- [ ] item). Tell the user of anything in downgraded.",
		Example:     `{"title":"Packing","markdown":"- [ ] Tent\n- [x] Stove"}`,
	}, s.planCreate)
}

// titled puts a title above Markdown, which may start with it, or with a former one, already.
func titled(title, markdown string, former ...string) (document.Document, error) {
	if strings.ContainsAny(title, "\r\n\u2028\u2029") || document.Titled(title, nil).Gist() == "" {
		return nil, fault.New(fault.InvalidInput, "The title must be one line of text.").WithFix("Put further lines into markdown.")
	}
	body := document.FromMarkdown(markdown)
	repeatsTitle := body.Title() == title || slices.Contains(former, body.Title())
	if len(body) > 0 && repeatsTitle && body[0].Kind <= document.Subheading && !body[:1].HasLinks() {
		body = body[1:]
	}
	return document.Titled(title, body), nil
}

func (s *service) planCreate(ctx context.Context, call worker.Call, args createArgs) (change.Intent, error) {
	losses, err := lossesOf(args.Markdown)
	if err != nil {
		return change.Intent{}, err
	}
	content, err := titled(args.Title, args.Markdown)
	if err != nil {
		return change.Intent{}, err
	}
	t, err := s.readTreeAs(ctx, listingRequest{Quick: args.Folder == ""})
	if err != nil {
		return change.Intent{}, err
	}
	in, err := t.namedOrDefault(args.Folder, call.Rights)
	if err != nil {
		return change.Intent{}, err
	}
	if in.Trash {
		return change.Intent{}, fault.New(fault.InvalidInput, "A note cannot be created in Recently Deleted.").WithFix("Give another folder.")
	}
	via := t.defaultOf(in.AccountID)
	c := creation{Markdown: content.Markdown(), Folder: in, MacOS: t.macOS, Via: via.ID, TitleIsGuess: !call.Rights.SeesAll(app)}
	why := s.whyNoMarkdown(ctx, t, in, shortcuts.Create)
	wouldShowToOthers := via.Shared && via.ID != in.ID
	switch {
	case why != nil:
	// The first reason stands.
	case via.ID == "" || wouldShowToOthers:
		why = fault.New(fault.Unsupported, "A shortcut creates only in the default folder, and that is missing or shared.")
	case t.macOS < 27 && (in.AccountID != t.defaultAccount || len(content) == 1):
		why = fault.New(fault.Unsupported, "On this macOS, a shortcut creates only notes that have text, and only in the default account.")
	}
	if why != nil {
		c.Via = ""
		c.Downgraded = downgrades(content, why)
	}
	c.Downgraded = append(c.Downgraded, losses...)
	intent := change.Intent{
		Outline: change.Outline{
			Action: "create", Summary: "Create the note " + safetext.Quote(args.Title) + " in " + safetext.Line(in.Path, 80),
			Needs: []access.Need{in.need(access.Create)},
		},
		Changes: []change.Field{{Field: "markdown", To: c.Markdown}}, Warnings: slices.Clone(c.Downgraded),
	}
	if _, why := t.trashVia(in, in.Shared); why != nil {
		intent.NoUndo = why.Message
	}
	if err := args.checkShared(&intent, in.Shared); err != nil {
		return intent, err
	}
	return s.creating().Plan(intent, c), nil
}

// lossesOf names what Notes has no style for in a caller's Markdown, and refuses what is past the limits.
func lossesOf(markdown string) ([]string, error) {
	losses, err := document.Losses(markdown)
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "The Markdown is past a limit: %s.", fault.Term(err.Error())).
			WithFix("Break it into shorter lines or smaller tables, or put it into a code block.")
	}
	return losses, nil
}

// downgrades lists what a script loses of this content, and why a script writes it.
func downgrades(content document.Document, why *fault.Error) []string {
	if _, losses := content.ForScript(); losses != nil {
		return append(losses, "The reason: "+why.Message)
	}
	return nil
}

func (s *service) creating() worker.Operation[creation, state] {
	return worker.Operation[creation, state]{
		Name: "create", Apply: s.create, Undo: s.undoCreate,
		Settle: func(ctx context.Context, run worker.Run[creation]) (change.Verdict, outcome, error) {
			if run.Data.Since == 0 {
				return change.NotLanded, outcome{}, nil
			}
			return s.findCreated(ctx, run, false)
		},
	}
}

// content is what the note must read back as.
func (c creation) content() document.Document {
	content := document.FromMarkdown(c.Markdown)
	if c.Via == "" {
		content, _ = content.ForScript()
	}
	return content
}

func (c creation) folders() []string {
	return slices.Compact([]string{cmp.Or(c.Via, c.Folder.ID), c.Folder.ID})
}

// highestNumber reads the numbers that end the ids, as in x-coredata://STORE/ICNote/p12.
func highestNumber(ids []string) (highest int) {
	for _, id := range ids {
		number, _ := strconv.Atoi(strings.TrimPrefix(path.Base(id), "p"))
		highest = max(highest, number)
	}
	return highest
}

func (s *service) create(ctx context.Context, run worker.Run[creation]) (_ outcome, err error) {
	c := &run.Data
	c.Since = clock.Now().Unix() - 2
	if c.Known, err = recentScript.Run(ctx, s.app, recentRequest{Folders: c.folders(), Since: c.Since, WithLast: true}); err != nil {
		return outcome{}, err
	}
	c.Highest = new(highestNumber(c.Known))
	if err := run.Checkpoint(ctx, *c); err != nil {
		return outcome{}, err
	}
	content := c.content()
	switch {
	case c.Via == "":
		_, err = createScript.Run(ctx, s.app, createRequest{c.Folder.ID, content.HTML()})
	case c.MacOS < 27:
		err = s.shortcuts.Create(ctx, content.Title(), content[1:].Markdown())
	default:
		err = s.shortcuts.Create(ctx, content.Title(), c.Markdown)
	}
	if err != nil && !osa.WriteStarted(ctx) {
		return outcome{}, err
	}
	verdict, response, readErr := s.findCreated(ctx, run, err == nil)
	switch {
	case verdict == change.Landed:
		return response, nil
	case err == nil && readErr == nil && c.Via != "":
		// A shortcut's write reaches scripts late, so one read does not prove that it is lost.
		return outcome{}, fault.New(fault.OutcomeUnknown, "The shortcut reported success, but the note does not show yet.")
	}
	return outcomeOrError(verdict, response, cmp.Or(err, readErr))
}

// findCreated looks for the new note, and moves it on from the default folder. With written,
// the write reported success, so a new note under that title is this one whatever its text.
func (s *service) findCreated(ctx context.Context, run worker.Run[creation], written bool) (change.Verdict, outcome, error) {
	c := run.Data
	want := run.Data.content()
	ids, err := recentScript.Run(ctx, s.app, recentRequest{
		Folders: c.folders(), Since: c.Since, Above: c.Highest, Known: slices.Concat(c.Known, run.CreatedByOtherChanges), Patient: written,
	})
	if err != nil {
		return "", outcome{}, err
	}
	var alike []note
	for _, id := range ids {
		n, err := s.fetch(ctx, fetchRequest{ID: id, Expected: c.folders()})
		switch {
		case err != nil:
			return "", outcome{}, err
		case n.content.Gist() == want.Gist():
			return s.finishCreate(ctx, run, n, "")
		case strings.Contains(n.content.Gist(), want[:1].Gist()):
			alike = append(alike, n)
		}
	}
	switch {
	case len(alike) == 0:
		return change.NotLanded, outcome{}, nil
	case len(alike) == 1 && written:
		return s.finishCreate(ctx, run, alike[0], "Notes stored the text differently than it was sent. Check it with notes_read.")
	}
	return change.Unclear, outcome{}, nil
}

func (s *service) finishCreate(ctx context.Context, run worker.Run[creation], n note, caution string) (change.Verdict, outcome, error) {
	c := run.Data
	s.titles.forget()
	if _, exists := n.tree.byID[c.Folder.ID]; !exists {
		caution = "The folder is gone, so the note stays in the default folder."
	} else if n.in.ID != c.Folder.ID {
		var err error
		if n, err = s.moveOutOfDefault(ctx, n, c.Folder.ID); err != nil {
			return "", outcome{}, err
		}
	}
	if run.Data.TitleIsGuess {
		if err := s.guesses.mark(n.ID); err != nil {
			return "", outcome{}, err
		}
	}
	if c.Via == "" {
		s.scripted.Store(n.ID, n.revision())
	}
	response := n.outcome(run.Now, c.content().Ticks(), func(r *result.NoteDetails) {
		r.Downgraded = c.Downgraded
		r.Caution = caution
	})
	response.Created = []string{n.ID}
	return change.Landed, response, nil
}

func (s *service) undoCreate(ctx context.Context, call worker.Call, done worker.Done[creation, state]) (change.Intent, error) {
	n, err := s.fetchAsLeft(ctx, call, done.After)
	if err != nil {
		return change.Intent{}, err
	}
	if n.Modified != done.After.Modified && done.After.Ticks != "" {
		content, err := s.withTicks(ctx, n)
		if err != nil || content.Ticks() != done.After.Ticks {
			return change.Intent{}, cmp.Or[error](err, errChangedSince)
		}
	}
	intent, err := s.planTrash(n)
	intent.Removes = 0 // only Kairos' own unchanged creation goes
	return intent, err
}
