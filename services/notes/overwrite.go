package notes

import (
	"context"
	"slices"
	"strings"

	"kairos/services/notes/document"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/lazy"
	"kairos/shared/worker"
)

// overwrite sets a note's body by script: an append where Shortcuts cannot serve, or its undo.
type overwrite struct {
	Note noteRef `json:"note"`
	// Before and HTML are both ready to be written.
	Before     string   `json:"before"`
	HTML       string   `json:"html"`
	Downgraded []string `json:"downgraded,omitempty"`
	Backup     string   `json:"backup,omitempty"`
}

type overwriteRequest struct {
	Note planned `json:"note"`
	// Body is the one that must still be there.
	Body string `json:"body"`
	HTML string `json:"html"`
	Name string `json:"name,omitempty"`
}

var (
	overwriteScript = writing[overwriteRequest]("overwrite")
	openingTag      = lazy.Regexp(`<([[:alnum:]]+)`)
	// keptTags survive a script's write.
	keptTags = []string{"div", "br", "b", "i", "strike", "tt", "font", "span", "ul", "ol", "li"}
)

// scriptWouldLose names what the note visibly has that a script cannot write back.
func (n note) scriptWouldLose(own bool) fault.Term {
	switch {
	case n.AttachmentsUnknown:
		return "attachments, which Notes failed to list"
	case len(n.Attachments) > 0:
		return "attachments"
	case n.Shared:
		return "other people's edits"
	case n.content.NeedsTicks() && !own:
		return "checklist ticks, if its lists have any"
	case n.content.HidesLinks() || n.content.HasLinks():
		return "link addresses"
	case strings.Contains(n.Body, "\t"):
		return "tabs"
	}
	titleLine, rest, _ := strings.Cut(n.Body, "\n")
	for _, tag := range openingTag().FindAllStringSubmatch(strings.ReplaceAll(titleLine, "<h1", "")+rest, -1) {
		if !slices.Contains(keptTags, tag[1]) {
			return "headings, tables or other formatting"
		}
	}
	return ""
}

// isAsScriptLeftIt reports whether the note is just as a script of Kairos left it, and so hides nothing.
func (s *service) isAsScriptLeftIt(n note) bool {
	revision, _ := s.scripted.Load(n.ID)
	return revision == n.revision()
}

func (s *service) planScriptedAppend(intent change.Intent, n note, added document.Document, why *fault.Error, losses []string) (change.Intent, error) {
	own := s.isAsScriptLeftIt(n)
	if loss := n.scriptWouldLose(own); loss != "" {
		return intent, fault.New(fault.Unsupported, "%s Without that, appending rewrites the note, which would lose %s.", fault.Term(why.Message), loss).WithFix("%s", why.Fix)
	}
	o := overwrite{Note: n.noteRef(), Before: document.KeepSpaces(n.html()), Downgraded: append(downgrades(added, why), losses...)}
	if strings.Contains(n.Body, "<h1") {
		o.Downgraded = append(o.Downgraded, "The note's title became large bold text.")
	}
	added, _ = added.ForScript()
	o.HTML = o.Before + added.HTML()
	intent.Warnings = append(intent.Warnings, o.Downgraded...)
	// The note of a mail account is plain HTML, so it has no formatting that scripts cannot see.
	if !own && !isInMailAccount(n.ID) {
		intent.Preview = true
		intent.Warnings = append(intent.Warnings, unseenFormatting)
	}
	return s.overwriting().Plan(intent, o), nil
}

func (s *service) overwriting() worker.Operation[overwrite, state] {
	return worker.Operation[overwrite, state]{
		Name: "overwrite", Apply: s.overwrite, Undo: s.undoOverwrite,
		Settle: settling(s, func(o overwrite) string { return o.Note.ID }, s.judgeOverwrite),
	}
}

func (s *service) overwrite(ctx context.Context, run worker.Run[overwrite]) (outcome, error) {
	defer s.index.Wrote(run.Data.Note.ID)
	n, err := s.fetchAsPlanned(ctx, run.Data.Note)
	if err != nil {
		return outcome{}, err
	}
	if run.Data.Backup, err = s.backUp(n, n.content); err != nil {
		return outcome{}, err
	}
	if err := run.CheckpointWithBackup(ctx, run.Data, run.Data.Backup); err != nil {
		return outcome{}, err
	}
	if n, err = s.setBody(ctx, n, run.Data.HTML, ""); err != nil {
		return outcome{}, err
	}
	verdict, response, err := s.judgeOverwrite(ctx, run, n)
	if verdict == change.Unclear {
		return outcome{}, fault.New(fault.OutcomeUnknown, "Notes stored something else than was asked. The note as it was is in %s.", run.Data.Backup).WithFix(backupFix)
	}
	return outcomeOrError(verdict, response, err)
}

// setBody writes by script, and reads back. A name holds only on a note without text.
func (s *service) setBody(ctx context.Context, n note, html, name string) (note, error) {
	if _, err := overwriteScript.Run(ctx, s.app, overwriteRequest{n.planned(), n.Body, html, name}); err != nil {
		return n, err
	}
	return s.get(ctx, n.ID)
}

func (s *service) judgeOverwrite(_ context.Context, run worker.Run[overwrite], n note) (change.Verdict, outcome, error) {
	o := run.Data
	if n.revision() == o.Note.Revision || o.Backup == "" {
		return change.NotLanded, outcome{}, nil
	}
	want, err := document.FromHTML(o.HTML)
	if err != nil {
		return change.NotLanded, outcome{}, nil // what cannot be read is not the note that was just read
	}
	if n.content.Gist() != want.Gist() {
		return change.Unclear, outcome{}, nil
	}
	s.scripted.Store(n.ID, n.revision())
	return change.Landed, n.outcome(run.Now, "", func(r *result.NoteDetails) {
		r.Downgraded = o.Downgraded
		r.Backup = o.Backup
	}), nil
}

func (s *service) undoOverwrite(ctx context.Context, call worker.Call, done worker.Done[overwrite, state]) (change.Intent, error) {
	n, err := s.fetchAsLeft(ctx, call, done.After)
	if err != nil {
		return change.Intent{}, err
	}
	if n.scriptWouldLose(s.isAsScriptLeftIt(n) || n.Modified == done.After.Modified) != "" {
		return change.Intent{}, errChangedSince
	}
	before, err := document.FromHTML(done.Data.Before)
	intent := n.plan("update", access.Edit, "Put back the text of", "")
	intent.Changes = diff(n.content.Markdown(), before.Markdown())
	intent.Warnings = []string{unseenFormatting}
	return s.overwriting().Plan(intent, overwrite{Note: n.noteRef(), Before: done.Data.HTML, HTML: done.Data.Before}), err
}
