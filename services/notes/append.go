package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/services/notes/document"
	"kairos/services/notes/shortcuts"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type appendArgs struct {
	noteArgs
	Markdown string `json:"markdown" is:"required,text"`
}

// addition is text for a shortcut to append. Of the note's earlier text it keeps only the
// number of lines, and the length and hash of its gist (see document.Gist).
type addition struct {
	Note       noteRef  `json:"note"`
	Markdown   string   `json:"markdown"`
	Downgraded []string `json:"downgraded,omitempty"`
	Lines      int      `json:"lines"`
	GistBytes  int      `json:"gist_bytes"`
	GistHash   string   `json:"gist_hash"`
	// Files is how many attachments the note had.
	Files int `json:"files,omitempty"`
}

func (s *service) appendTool() worker.Tool {
	return worker.Write[result.NoteDetails](tool.Def{
		Name: "notes_append", Title: "Append to a note", Effect: tool.Adds, Actions: []access.Action{access.Edit}, MayPreview: true,
		Description: "Add Markdown at the end of a note, keeping its ticks and attachments. Prefer this to replace and edit.",
		Example:     `{"id":"ID","markdown":"- [ ] Stove"}`,
	}, s.planAppend)
}

func (s *service) planAppend(ctx context.Context, call worker.Call, args appendArgs) (change.Intent, error) {
	losses, err := lossesOf(args.Markdown)
	if err != nil {
		return change.Intent{}, err
	}
	added := document.FromMarkdown(args.Markdown)
	if added.Gist() == "" {
		return change.Intent{}, fault.New(fault.InvalidInput, "markdown has no text to append.")
	}
	n, err := s.openWritable(ctx, call, args.ID)
	if err != nil {
		return change.Intent{}, err
	}
	intent := n.plan("append", access.Edit, "Append to", "")
	intent.Changes = []change.Field{{Field: "appended", To: added.Markdown()}}
	if err := args.checkShared(&intent, n.Shared); err != nil {
		return intent, err
	}
	// The first line of an empty note becomes its title.
	if n.askerIsLimited() && n.content.Gist() == "" {
		if err := s.guesses.mark(n.ID); err != nil {
			return intent, err
		}
	}
	if why := s.whyNoMarkdown(ctx, n.tree, n.in, shortcuts.Append); why != nil {
		return s.planScriptedAppend(intent, n, added, why, losses)
	}
	// Apply looks for namesakes again, but nobody should be asked to agree in vain.
	target, err := s.target(ctx, n)
	if err != nil {
		return intent, err
	}
	added, downgraded := forAppend(added, n.tree)
	gist := n.content.Gist()
	downgraded = append(downgraded, losses...)
	intent.NoUndo = s.whyAppendStays(ctx, n, target, added)
	intent.Warnings = append(intent.Warnings, downgraded...)
	return s.appending().Plan(intent, addition{n.noteRef(), added.Markdown(), downgraded, len(n.content), len(gist), rawjson.Hash(gist), len(n.Attachments)}), nil
}

// whyAppendStays says why the undo would be refused, or is empty if it would not.
func (s *service) whyAppendStays(ctx context.Context, n note, target shortcuts.Target, added document.Document) string {
	const rebuilds = "Taking it back would rebuild the note. "
	if n.content.Gist() == "" && n.whyNotRebuildable() == nil {
		return "The note had no text before. Trash it instead."
	}
	if target.Phrase != "" {
		return rebuilds + "That needs a title whose words no other title holds."
	}
	content, err := s.toRebuild(ctx, n)
	if err != nil {
		return rebuilds + fault.From(err).Message
	}
	if why := cmp.Or(whyFormattingStays(content), whyNotCarried(slices.Concat(content, added))); why != nil {
		return rebuilds + why.Message
	}
	return ""
}

// forAppend spells out links, which the Append action of macOS 26 would drop, and names what is lost.
func forAppend(content document.Document, t tree) (_ document.Document, downgraded []string) {
	if t.macOS >= 27 {
		return content, nil
	}
	if content.HasLinks() {
		downgraded = append(downgraded, "Links became text with the address in brackets, since macOS 26 drops them.")
	}
	if content.Count(document.Quote) > 0 {
		downgraded = append(downgraded, "Quotes became ordinary text, since macOS 26 drops their style.")
	}
	return content.SpelledLinks(), downgraded
}

func (s *service) appending() worker.Operation[addition, state] {
	return worker.Operation[addition, state]{
		Name: "append", Apply: s.append, Undo: s.undoAppend,
		Settle: settling(s, func(a addition) string { return a.Note.ID }, judgeAppend),
	}
}

func (s *service) append(ctx context.Context, run worker.Run[addition]) (outcome, error) {
	defer s.index.Wrote(run.Data.Note.ID)
	s.titles.forget()
	n, err := s.fetchAsPlanned(ctx, run.Data.Note)
	if err != nil {
		return outcome{}, err
	}
	n.asker = &run.Call
	target, err := s.target(ctx, n)
	if err != nil {
		return outcome{}, err
	}
	_, err = s.retryUntilFound(ctx, n, func() (shortcuts.Answer, error) { return s.shortcuts.Append(ctx, target, run.Data.Markdown) })
	if !osa.WriteStarted(ctx) {
		return outcome{}, err
	}
	after, readErr := s.fetch(ctx, fetchRequest{ID: n.ID, Stale: &n.Body})
	if readErr != nil {
		return outcome{}, cmp.Or(err, readErr)
	}
	verdict, response, _ := judgeAppend(ctx, run, after)
	if verdict == change.NotLanded {
		// A shortcut that timed out can still write, and a slow Notes can show the text later.
		why := "The shortcut reported success."
		if err != nil {
			why = fault.From(err).Reason
		}
		return outcome{}, fault.New(fault.OutcomeUnknown, "%s Kairos read the note: the text was not written, but it could still arrive.", fault.Term(why))
	}
	return outcomeOrError(verdict, response, nil)
}

func judgeAppend(_ context.Context, run worker.Run[addition], n note) (change.Verdict, outcome, error) {
	a := run.Data
	gist := n.content.Gist()
	keptOldText := len(gist) >= a.GistBytes && rawjson.Hash(gist[:a.GistBytes]) == a.GistHash
	if !keptOldText || n.lostFiles(a.Files) {
		return change.Unclear, outcome{}, nil
	}
	added := document.FromMarkdown(a.Markdown)
	rest := gist[a.GistBytes:]
	switch {
	case rest == "":
		return change.NotLanded, outcome{}, nil
	case strings.Contains(rest, added.Gist()):
		response := n.outcome(run.Now, added.Ticks(), func(r *result.NoteDetails) { r.Downgraded = a.Downgraded })
		if rest != added.Gist() {
			response.After.Content = "" // someone else wrote too, and an undo would take that as well
		}
		return change.Landed, response, nil
	}
	return change.Unclear, outcome{}, nil
}

func (s *service) undoAppend(ctx context.Context, call worker.Call, done worker.Done[addition, state]) (change.Intent, error) {
	n, now, err := s.rebuildableAsLeft(ctx, call, done.After)
	if err != nil {
		return change.Intent{}, err
	}
	before := now[:min(done.Data.Lines, len(now))]
	if rawjson.Hash(before.Gist()) != done.Data.GistHash {
		return change.Intent{}, fault.New(fault.Unsupported, "Notes joined the appended text to the text before.").WithFix("Remove it with notes_edit.")
	}
	if why := whyFormattingStays(before); why != nil {
		return change.Intent{}, why
	}
	return s.planRewrite(ctx, n, now, before, "Remove the appended text from")
}
