package notes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"kairos/services/notes/document"
	"kairos/services/notes/shortcuts"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/text/fold"
	"kairos/shared/worker"
)

// rewrite rebuilds a note. Shortcuts can only append, so a script empties the note first, and
// until the shortcut has written, the text exists only in the backup and in this record.
type rewrite struct {
	Note noteRef `json:"note"`
	// Before and Want are Markdown. The names are those under which the emptied note is found.
	Before     string   `json:"before"`
	BeforeName string   `json:"before_name"`
	Want       string   `json:"want"`
	WantName   string   `json:"want_name"`
	Downgraded []string `json:"downgraded,omitempty"`
	// Backup is set before the note is touched.
	Backup string `json:"backup,omitempty"`
	// Restored is when putting the old text back last began, once the change is given up.
	Restored time.Time `json:"restored,omitzero"`
	// Plain is the revision in which a script left the old words, once Shortcuts had failed.
	// PlainRestores counts how often that was.
	Plain         string `json:"plain,omitempty"`
	PlainRestores int    `json:"plain_restores,omitempty"`
	// Rationed says that the titles are those of a connection with a limit on Notes: see guesses.
	Rationed bool `json:"rationed,omitempty"`
}

func (s *service) rewriting() worker.Operation[rewrite, state] {
	return worker.Operation[rewrite, state]{
		Name: "rewrite", Apply: s.rewrite, Undo: s.undoRewrite,
		Settle: settling(s, func(r rewrite) string { return r.Note.ID }, s.settleRewrite),
	}
}

// The other note may be hidden from the connection, so it is never named.
var errNotAloneEmpty = fault.New(fault.Conflict, "To be rebuilt, the note is emptied and then found by its title alone, but another note's title has the same words.").
	WithFix("Use notes_append, or in Notes give it a title that no other title contains. kairos_open shows it there.")

func (s *service) checkFoundAlone(ctx context.Context, n note, names ...string) error {
	for _, name := range slices.Compact(names) {
		ids, err := s.confusableNotes(ctx, n, name)
		if err != nil {
			return err
		}
		if len(ids) > 0 {
			return errNotAloneEmpty
		}
	}
	return nil
}

// dryRun proves with the shortcuts themselves that they answer, that they will find the
// emptied note alone, and that its ticks are still as planned.
func (s *service) dryRun(ctx context.Context, n note, r rewrite) (document.Document, error) {
	if err := s.checkFoundAlone(ctx, n, r.BeforeName, r.WantName); err != nil {
		return nil, err
	}
	answer, err := s.retryUntilFound(ctx, n, func() (shortcuts.Answer, error) { return s.shortcuts.Read(ctx, shortcuts.Target{Name: r.BeforeName}) })
	if err != nil {
		return nil, err
	}
	content := n.content
	if content.NeedsTicks() {
		content, _ = content.WithTicks(answer.Body)
	}
	if content.NeedsTicks() || content.Markdown() != r.Before {
		return nil, errChanged
	}
	if r.WantName != r.BeforeName {
		if answer, err = s.shortcuts.Read(ctx, shortcuts.Target{Name: r.WantName}); err != nil {
			return nil, err
		}
		findsItself := findMatcher(fold.Text(r.WantName))(fold.Text(r.BeforeName))
		findsAnother := answer.Matches == 1 && !findsItself
		if answer.Matches > 1 || findsAnother {
			return nil, errNotAloneEmpty
		}
	}
	return content, s.shortcuts.ProbeAppend(ctx)
}

func (s *service) rewrite(ctx context.Context, run worker.Run[rewrite]) (outcome, error) {
	defer s.index.Wrote(run.Data.Note.ID)
	s.titles.forget()
	r := &run.Data
	n, err := s.fetchAsPlanned(ctx, r.Note)
	if err != nil {
		return outcome{}, err
	}
	if r.Rationed {
		n.asker = &run.Call
	}
	content, err := s.dryRun(ctx, n, *r)
	if err != nil {
		return outcome{}, err
	}
	if r.WantName != r.BeforeName {
		defer s.titles.forget()
	}
	if r.WantName != r.BeforeName && r.Rationed {
		if err := s.guesses.mark(n.ID); err != nil {
			return outcome{}, err
		}
	}
	if r.Backup, err = s.backUp(n, content); err != nil {
		return outcome{}, err
	}
	if err := run.CheckpointWithBackup(ctx, *r, r.Backup); err != nil {
		return outcome{}, err
	}
	answered, err := s.emptyAndAppend(ctx, n, r.WantName, r.Want)
	if !osa.WriteStarted(ctx) {
		return outcome{}, err
	}
	return s.verifyRewrite(ctx, run, answered, err)
}

// verifyRewrite keeps the new text if it is all there, and otherwise puts the old one back.
func (s *service) verifyRewrite(ctx context.Context, run worker.Run[rewrite], answered bool, writeErr error) (outcome, error) {
	r := run.Data
	unsure := func(err error) (outcome, error) {
		return outcome{}, fault.New(fault.OutcomeUnknown, "The note could not be rewritten or restored yet. %s The note as it was is in %s.", fault.Term(fault.From(err).Reason), r.Backup).
			WithFix("Kairos tries again by itself, and kairos_activity shows the end. %s", backupFix)
	}
	// A write that was given up on can still land, so only settling can call it failed.
	code := fault.NotApplied
	if fault.Is(writeErr, fault.Timeout) {
		code = fault.OutcomeUnknown
	}
	why := "Notes did not store the text as it was sent."
	if writeErr != nil {
		why = fault.From(writeErr).Reason
	}
	n, err := s.get(ctx, r.Note.ID)
	if err != nil {
		return unsure(cmp.Or(writeErr, err))
	}
	if n.revision() == r.Note.Revision {
		return outcome{}, fault.New(code, "%s The note is as it was.", fault.Term(why))
	}
	written, err := s.holds(ctx, n, r.Want)
	if err != nil {
		return unsure(err)
	}
	if written {
		return r.outcome(n, run.Now), nil
	}
	if !answered && !r.isLeftover(n) {
		return outcome{}, fault.New(fault.OutcomeUnknown, "Something else wrote to the note meanwhile. The note as it was is in %s.", r.Backup).WithFix(backupFix)
	}
	// What the note holds now may be what the user typed meanwhile.
	var displaced fault.Term
	if !r.isLeftover(n) {
		if displaced, err = s.backUpDisplaced(n); err != nil {
			return unsure(err)
		}
	}
	if err := s.restore(ctx, run, n); errors.Is(err, errPlainlyRestored) {
		return outcome{}, fault.New(fault.OutcomeUnknown, "%s%s The note as it was is in %s.", fault.Term(errPlainlyRestored.Message), displaced, r.Backup).
			WithFix("Kairos tries again by itself, unless the note is changed. %s", backupFix)
	} else if err != nil {
		return unsure(fault.New(fault.OutcomeUnknown, "%s%s", fault.Term(fault.From(err).Reason), displaced))
	}
	return outcome{}, fault.New(code, "%s%s The note's text was restored; a backup is in %s.", fault.Term(why), displaced, r.Backup)
}

func (r rewrite) outcome(n note, now time.Time) outcome {
	return n.outcome(now, document.FromMarkdown(r.Want).Ticks(), func(response *result.NoteDetails) {
		response.Backup = r.Backup
		response.Downgraded = r.Downgraded
	})
}

// emptyAndAppend empties the note and appends the Markdown. It reports whether the shortcut said that it wrote.
func (s *service) emptyAndAppend(ctx context.Context, n note, name, markdown string) (answered bool, err error) {
	if n, err = s.setBody(ctx, n, "", name); err != nil {
		return false, err
	}
	if n.content.Gist() != "" {
		return false, fault.New(fault.NotApplied, "Notes accepted the change but did not keep it.")
	}
	if markdown == "" {
		return true, nil
	}
	// Asked again, for the name that Notes really gave it: until Find sees the emptied note,
	// the guard would accept a namesake.
	if err := s.checkFoundAlone(ctx, n, n.Title); err != nil {
		return false, err
	}
	answer, err := s.retryUntilFound(ctx, n, func() (shortcuts.Answer, error) {
		return s.shortcuts.Append(ctx, shortcuts.Target{Name: n.Title}, markdown)
	})
	if err == nil {
		_, err = s.fetch(ctx, fetchRequest{ID: n.ID, Stale: &n.Body})
	}
	return answer.Accepted, err
}

// holds reports whether the note has the text and the ticks of the Markdown.
func (s *service) holds(ctx context.Context, n note, markdown string) (bool, error) {
	want := document.FromMarkdown(markdown)
	if n.content.Gist() != want.Gist() || n.content.Count(document.Table) != want.Count(document.Table) {
		return false, nil
	}
	content, err := s.withTicks(ctx, n)
	return err == nil && content.Ticks() == want.Ticks(), err
}
