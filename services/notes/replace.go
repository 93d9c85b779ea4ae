package notes

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"kairos/services/notes/document"
	"kairos/services/notes/shortcuts"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/lazy"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

const (
	unseenFormatting = "Kairos cannot see highlights, block quotes, dividers, superscript, subscript, alignment or tags. " +
		"If the note has any, they may be lost, and undo does not bring them back."
	// mostRewritten is the size of Markdown up to which a note is rebuilt.
	mostRewritten = 1 << 20
)

type rebuildArgs struct {
	noteArgs
	LoseFormatting bool `json:"lose_formatting" help:"If the user accepts losing colours, sizes and fonts"`
}

type replaceArgs struct {
	rebuildArgs
	Markdown         string `json:"markdown" is:"required,text" help:"The text below the title"`
	ExpectedModified string `json:"expected_modified" is:"required" help:"modified_exact from notes_read"`
	Title            string `json:"title" help:"Default: unchanged"`
}

type editArgs struct {
	rebuildArgs
	Old string `json:"old" is:"required,match" help:"Must occur once in the Markdown"`
	New string `json:"new" is:"required,text"`
}

func (s *service) replaceTool() worker.Tool {
	return worker.Write[result.NoteDetails](tool.Def{
		Name: "notes_replace", Title: "Replace a note's text", Effect: tool.Changes, Actions: []access.Action{access.Edit}, Previews: true,
		Description: "Replace a note's whole text, after a backup. Not for shared notes or notes with attachments. Previews first.",
		Example:     `{"id":"ID","markdown":"- [ ] Tent","expected_modified":"2027-03-09T18:00:41+01:00"}`,
	}, s.planReplace)
}

func (s *service) editTool() worker.Tool {
	return worker.Write[result.NoteDetails](tool.Def{
		Name: "notes_edit", Title: "Edit a note", Effect: tool.Changes, Actions: []access.Action{access.Edit}, Previews: true,
		Description: "Change one passage of the Markdown from notes_read; this is how to tick an item. Same limits as notes_replace. Previews first.",
		Example:     `{"id":"ID","old":"- [ ] Tent","new":"- [x] Tent"}`,
	}, s.planEdit)
}

// whyNotRebuildable says why emptying the note and writing it again would lose something.
func (n note) whyNotRebuildable() *fault.Error {
	const fix = "Use notes_append, or change it in Notes. kairos_open shows it there."
	switch {
	case n.AttachmentsUnknown:
		return errAttachmentsUnknown
	case len(n.Attachments) > 0 || n.content.Count(document.Image) > 0:
		return fault.New(fault.Unsupported, "The note has attachments, which would be lost.").WithFix(fix)
	case n.Shared:
		return fault.New(fault.Unsupported, "The note is shared, and other people's edits could be lost.").WithFix(fix)
	case n.content.HidesLinks() && !n.underlinesAreOwn:
		return fault.New(fault.Unsupported, "The note has underlined text, which may be a link whose address Kairos cannot read.").WithFix(fix)
	case n.content.HasLinks() && n.tree.macOS < 27:
		return fault.New(fault.Unsupported, "The note has links, which Shortcuts cannot write back on this macOS.").WithFix(fix)
	}
	return nil
}

// toRebuild is the whole content of a note that may be rebuilt.
func (s *service) toRebuild(ctx context.Context, n note) (document.Document, error) {
	if err := n.checkWritable(); err != nil {
		return nil, err
	}
	// This comes first, or a Mac that can never rebuild a note might be told to try again.
	if why := s.whyNoMarkdown(ctx, n.tree, n.in, shortcuts.Append, shortcuts.Read); why != nil {
		return nil, why
	}
	if why := n.whyNotRebuildable(); why != nil {
		return nil, why
	}
	content, err := s.withTicks(ctx, n)
	if err != nil {
		cause := fault.From(err)
		return nil, fault.New(cause.Code, "The note's checklist ticks could not be read, and would be lost. %s", fault.Term(cause.Reason)).WithFix("%s", cause.Fix)
	}
	if why := whyNotCarried(content); why != nil {
		return nil, why
	}
	return content, nil
}

// whyFormattingStays refuses a rebuild that would lose formatting which Kairos can see.
func whyFormattingStays(content document.Document) *fault.Error {
	unkept := content.Unkept()
	if unkept == nil {
		return nil
	}
	return fault.New(fault.Unsupported, "The note has %s, which a rebuild would lose for good.", fault.Term(strings.Join(unkept, ", "))).
		WithFix("Use notes_append, or change it in Notes. If the user accepts the loss, call notes_edit or notes_replace with lose_formatting.")
}

// contentToChange is toRebuild for a call that names the note.
func (s *service) contentToChange(ctx context.Context, n note, args rebuildArgs) (document.Document, error) {
	content, err := s.toRebuild(ctx, n)
	if why := whyFormattingStays(content); why != nil && !args.LoseFormatting {
		return nil, why
	}
	return content, err
}

// whyNotCarried says why a note with this content could not be written again from its Markdown.
func whyNotCarried(content document.Document) *fault.Error {
	if len(content.Markdown()) > mostRewritten {
		return fault.New(fault.Unsupported, "The note has more than 1 MB of text, which is too much to rebuild.")
	}
	if !content.SurvivesMarkdown() {
		return fault.New(fault.Unsupported, "The note has text that Markdown cannot carry, so it could not be restored.")
	}
	return nil
}

func (s *service) rebuildableAsLeft(ctx context.Context, call worker.Call, after state) (note, document.Document, error) {
	n, err := s.fetchAsLeft(ctx, call, after)
	if err != nil {
		return n, nil, err
	}
	// Its titles passed the guards when the change was made, and are no new guesses.
	n.asker = nil
	// Nothing was underlined before the change, so whatever is now goes with the undo.
	n.underlinesAreOwn = n.Modified == after.Modified
	content, err := s.toRebuild(ctx, n)
	if err == nil && !strings.HasSuffix(content.Ticks(), after.Ticks) {
		err = errChangedSince
	}
	return n, content, err
}

var hasSeconds = lazy.Regexp(`[T ]\d+:\d\d:\d\d`)

func (s *service) planReplace(ctx context.Context, call worker.Call, args replaceArgs) (change.Intent, error) {
	expected, err := dates.Parse("expected_modified", args.ExpectedModified, call.Now)
	if err != nil {
		return change.Intent{}, err
	}
	losses, err := lossesOf(args.Markdown)
	if err != nil {
		return change.Intent{}, err
	}
	if !expected.HasTime {
		return change.Intent{}, fault.New(fault.InvalidInput, "expected_modified has no time.").WithFix("Give modified_exact from notes_read.")
	}
	n, err := s.open(ctx, call, args.ID)
	if err != nil {
		return change.Intent{}, err
	}
	modified := time.Unix(n.Modified, 0)
	if !hasSeconds().MatchString(args.ExpectedModified) {
		modified = modified.Truncate(time.Minute)
	}
	if !modified.Equal(expected.Time.Truncate(time.Second)) {
		return change.Intent{}, fault.New(fault.Conflict, "The note was changed since it was read.").WithFix("Read it again with notes_read, and work from that text.")
	}
	now, err := s.contentToChange(ctx, n, args.rebuildArgs)
	if err != nil {
		return change.Intent{}, err
	}
	if preview := excerpt.Opening(now[min(1, len(now)):].Text()); excerpt.IsCopied(preview, args.Markdown) {
		return change.Intent{}, fault.New(fault.InvalidInput, "markdown holds the note's text as a list has cut it, so the rest would be lost.").
			WithFix("Get the whole text with notes_read, or use notes_append or notes_edit.")
	}
	former := now.Title()
	if former == "" {
		former = n.Title
	}
	if args.Title == "" {
		args.Title = former
	}
	want, err := titled(args.Title, args.Markdown, former)
	if err != nil {
		return change.Intent{}, err
	}
	return s.planRewrite(ctx, n, now, want, "Replace the text of", losses...)
}

func (s *service) planEdit(ctx context.Context, call worker.Call, args editArgs) (change.Intent, error) {
	n, err := s.open(ctx, call, args.ID)
	if err != nil {
		return change.Intent{}, err
	}
	now, err := s.contentToChange(ctx, n, args.rebuildArgs)
	if err != nil {
		return change.Intent{}, err
	}
	markdown, old := norm.NFC.String(now.MarkdownToRead()), norm.NFC.String(strings.ReplaceAll(args.Old, "\r\n", "\n"))
	old = safetext.AsStored(old, markdown)
	switch first := strings.Index(markdown, old); {
	case first < 0 || old == "":
		return change.Intent{}, fault.New(fault.NotFound, "old does not occur in the note's Markdown.").WithFix("Copy it exactly from notes_read, with any backslashes.")
	case first != strings.LastIndex(markdown, old):
		return change.Intent{}, fault.New(fault.Ambiguous, "old occurs more than once in the note's Markdown.").WithFix("Add the text around it until it occurs once.")
	}
	edited := strings.Replace(markdown, old, args.New, 1)
	losses, err := lossesOf(edited)
	if err != nil {
		return change.Intent{}, err
	}
	// What was text already is no loss of this edit.
	earlier, _ := document.Losses(markdown)
	losses = list.Without(losses, earlier)
	return s.planRewrite(ctx, n, now, document.FromMarkdown(edited), "Edit", losses...)
}

func (s *service) undoRewrite(ctx context.Context, call worker.Call, done worker.Done[rewrite, state]) (change.Intent, error) {
	n, now, err := s.rebuildableAsLeft(ctx, call, done.After)
	if err != nil {
		return change.Intent{}, err
	}
	// What the change itself wrote goes with it, but not what the user has formatted since.
	if why := whyFormattingStays(now); why != nil && n.Modified != done.After.Modified {
		return change.Intent{}, why
	}
	return s.planRewrite(ctx, n, now, document.FromMarkdown(done.Data.Before), "Put back the text of")
}

func (s *service) planRewrite(ctx context.Context, n note, now, want document.Document, verb string, losses ...string) (change.Intent, error) {
	want, downgraded := forAppend(want, n.tree)
	downgraded = append(downgraded, losses...)
	if want.Gist() == "" {
		return change.Intent{}, fault.New(fault.InvalidInput, "This would leave the note without any text.").WithFix("To remove the note, use notes_trash.")
	}
	r := rewrite{Note: n.noteRef(), Before: now.Markdown(), BeforeName: n.Title, Want: want.Markdown(), WantName: want.Title(), Downgraded: downgraded}
	if want.Title() == now.Title() {
		r.WantName = n.Title // which Notes may have shortened
	}
	r.Rationed = n.askerIsLimited()
	intent := n.plan("update", access.Edit, verb, "")
	intent.State = rawjson.Hash(intent.State, now.Ticks())
	intent.Changes = diff(now.MarkdownToRead(), r.Want)
	if r.Want == r.Before {
		intent.Unchanged = rawjson.Of(n.details(clock.Now()))
		return s.rewriting().Plan(intent, r), nil
	}
	intent.Warnings = slices.Concat([]string{"The note is emptied and written again in the standard fonts and sizes, after a backup. " + unseenFormatting}, downgraded)
	if unkept := now.Unkept(); unkept != nil {
		intent.Changes = append(intent.Changes, change.Field{Field: "formatting", From: strings.Join(unkept, ", ")})
		intent.Warnings = append(intent.Warnings, "The note loses its "+strings.Join(unkept, ", ")+", which undo does not bring back.")
	}
	if now.Gist() == "" {
		intent.NoUndo = "The note had no text before. Trash it instead."
	} else if why := whyNotCarried(want); why != nil {
		intent.NoUndo = "Taking it back would rebuild the note. " + why.Message
	}
	return s.rewriting().Plan(intent, r), s.checkPlannedNames(ctx, n, r)
}

// checkPlannedNames lets no hidden note decide on a new title: only the write itself does, as a guess.
func (s *service) checkPlannedNames(ctx context.Context, n note, r rewrite) error {
	// Restoring would need the old name.
	if err := s.checkFoundAlone(ctx, n, r.BeforeName); err != nil || r.WantName == r.BeforeName {
		return err
	}
	found, err := s.namesakesOf(ctx, n, r.WantName)
	if err == nil && len(found.ids) > found.hidden {
		return errNotAloneEmpty
	}
	return err
}
