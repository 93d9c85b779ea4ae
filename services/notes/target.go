package notes

import (
	"context"
	"slices"
	"strings"
	"time"

	"kairos/services/notes/document"
	"kairos/services/notes/index"
	"kairos/services/notes/shortcuts"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/text/fold"
	"kairos/shared/worker"
)

var pauseScript = reading[int, nothing]("pause")

// textsOf reads the notes with these ids, which are sorted.
func (s *service) textsOf(ctx context.Context, ids []string) (notes []*index.Note, err error) {
	if len(ids) <= index.FewNotes {
		read, err := s.readSingles(ctx, ids)
		for _, single := range read {
			notes = append(notes, single.Note())
		}
		return notes, err
	}
	s.index.Expire()
	library, err := s.index.Current(refresh.With(ctx, refresh.Demands{}))
	if err != nil {
		return nil, err
	}
	for i := range library.Notes {
		if _, found := slices.BinarySearch(ids, library.Notes[i].ID); found {
			notes = append(notes, &library.Notes[i])
		}
	}
	return notes, library.Behind
}

// The other note may be hidden from the connection, so it is never named.
var errNotAlone = fault.New(fault.Conflict, "Shortcuts finds notes by title and text only, and could take another note for this one: "+
	"its title has the same words, and no line of this note tells them apart.").
	WithFix("In Notes, give this note a title that no other title contains. kairos_open shows it there.")

// target describes the note so that the shortcuts' guard accepts it and no other.
func (s *service) target(ctx context.Context, n note) (shortcuts.Target, error) {
	target := shortcuts.Target{Name: n.Title}
	ids, err := s.confusableNotes(ctx, n, n.Title)
	if err != nil || len(ids) == 0 {
		return target, err
	}
	confusableNotes, err := s.textsOf(ctx, ids)
	if err != nil {
		return target, err
	}
	for _, line := range n.content {
		phrase := phraseOf(line)
		folded := fold.Text(phrase)
		matches := findMatcher(folded)
		mayMatch := func(other *index.Note) bool {
			title, text := fold.Text(other.Title), fold.Text(other.Text())
			// The text of a locked note is unknown, so it could hold any phrase.
			isLockedNamesake := other.Locked && title == fold.Text(n.Title)
			return isLockedNamesake || matches(title+"\n"+text)
		}
		if folded != "" && !slices.ContainsFunc(confusableNotes, mayMatch) {
			target.Phrase = phrase
			return target, nil
		}
	}
	return target, errNotAlone
}

// phraseOf is the start of a line, up to a word's end.
func phraseOf(line document.Line) string {
	const longest = 200
	text := strings.TrimSpace(line.Spans.String())
	if len(text) <= longest {
		return text
	}
	if end := strings.LastIndexByte(text[:longest], ' '); end > 0 {
		return text[:end]
	}
	return strings.ToValidUTF8(text[:longest], "")
}

var errNotSingledOut = fault.New(fault.Conflict, "Shortcuts did not find this note, or not this note alone.").
	WithFix("If it was changed just now, try again in a moment. Otherwise give it a title that no other title contains.")

// retryUntilFound runs a guarded shortcut. Find misses a note for some seconds after it changed, so
// it is then tried again; a run that the guard turned down has written nothing.
func (s *service) retryUntilFound(ctx context.Context, n note, run func() (shortcuts.Answer, error)) (shortcuts.Answer, error) {
	const patience = 15 * time.Second
	for began := clock.Now(); ; {
		answer, err := run()
		if err != nil || answer.Accepted {
			return answer, err
		}
		changedLately := began.Sub(time.Unix(n.Modified, 0)).Abs() <= 2*patience
		isOutOfTime := clock.Now().Sub(began) > patience || osa.Remaining(ctx) < 5*time.Second
		if !changedLately || isOutOfTime {
			return answer, errNotSingledOut
		}
		if _, err := pauseScript.Run(ctx, s.app, 1); err != nil {
			return answer, err
		}
	}
}

var errNotListed = fault.New(fault.Unavailable, "The shortcuts could not be listed.").WithFix("Open the Shortcuts app once, and try again.")

// whyNoShortcuts says why these shortcuts cannot serve, or is nil if they can.
func (s *service) whyNoShortcuts(ctx context.Context, t tree, names ...string) *fault.Error {
	if t.macOS < shortcuts.OldestMacOS {
		return fault.New(fault.Unsupported, "Kairos' shortcuts need macOS 26 or later.")
	}
	installed, err := worker.Once(ctx, "shortcuts", func() (shortcuts.Library, error) { return shortcuts.ReadLibrary(ctx, s.home, t.macOS) })
	if err != nil {
		return errNotListed
	}
	if !installed.Usable(names...) {
		return fault.New(fault.Unsupported, "Kairos' shortcuts are not set up.").WithFix("Run `kairos health`, which says how to add them.")
	}
	return nil
}

// whyNoMarkdown says why Markdown cannot be written into that folder, or is nil if it can.
func (s *service) whyNoMarkdown(ctx context.Context, t tree, in folder, names ...string) *fault.Error {
	if !in.inICloud() {
		return fault.New(fault.Unsupported, "Notes takes Markdown only in iCloud.")
	}
	return s.whyNoShortcuts(ctx, t, names...)
}

// readByShortcut gets the note's Body.
func (s *service) readByShortcut(ctx context.Context, n note) (string, error) {
	if why := s.whyNoShortcuts(ctx, n.tree, shortcuts.Read); why != nil {
		return "", why
	}
	target, err := s.target(ctx, n)
	if err != nil {
		return "", err
	}
	answer, err := s.retryUntilFound(ctx, n, func() (shortcuts.Answer, error) { return s.shortcuts.Read(ctx, target) })
	return answer.Body, err
}

// withTicks is the note's content with its checklists. With an error, it is without them.
func (s *service) withTicks(ctx context.Context, n note) (document.Document, error) {
	if !n.content.NeedsTicks() {
		return n.content, nil
	}
	if n.in.Trash {
		return n.content, fault.New(fault.Unsupported, "Shortcuts cannot read a deleted note.").WithFix("Restore it with notes_move first.")
	}
	body, err := s.readByShortcut(ctx, n)
	if err != nil {
		return n.content, err
	}
	content, linedUp := n.content.WithTicks(body)
	if !linedUp {
		return content, fault.New(fault.Unsupported, "The list items that Shortcuts shows do not line up with the note's.")
	}
	return content, nil
}
