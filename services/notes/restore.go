package notes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"kairos/services/notes/document"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/worker"
)

// maxRestoreDelay counts from the start of a restore, so it allows as long again for its writes to run.
const maxRestoreDelay = 2 * change.MaxWriteDelay

// mostPlainRestores ends the tries to bring back more than the words, since the note is blocked meanwhile.
const mostPlainRestores = 3

// retryDelay is four minutes after the first plain restore, and sixteen after the second.
func (r rewrite) retryDelay() time.Duration {
	return maxRestoreDelay * time.Duration(r.PlainRestores*r.PlainRestores)
}

var errPlainlyRestored = fault.New(fault.NotApplied, "Shortcuts failed twice, so the old text is back without real headings, checklists and tables.")

// restore writes the old text into a note that is empty or holds a failed attempt. If Shortcuts
// cannot, a script at least brings the words back.
func (s *service) restore(ctx context.Context, run worker.Run[rewrite], n note) error {
	r := run.Data
	r.Restored = clock.Now()
	s.titles.forget()
	_ = run.Checkpoint(ctx, r) // a journal that is down must not keep the note empty
	_, writeErr := s.emptyAndAppend(ctx, n, r.BeforeName, r.Before)
	n, err := s.get(ctx, n.ID)
	if err != nil {
		return cmp.Or(writeErr, err)
	}
	if restored, err := s.holds(ctx, n, r.Before); restored || err != nil {
		return err
	}
	if n.content.Gist() == "" {
		if n, err = s.setBody(ctx, n, r.plainBefore().HTML(), ""); err != nil {
			return err
		}
		r.Plain = n.revision()
		r.PlainRestores++
		_ = run.Checkpoint(ctx, r) // without it the words stay as they are
		return errPlainlyRestored
	}
	return cmp.Or[error](writeErr, fault.New(fault.NotApplied, "Notes did not store the old text as it was sent."))
}

func (r rewrite) plainBefore() document.Document {
	plain, _ := document.FromMarkdown(r.Before).ForScript()
	return plain
}

// isLeftover reports that the note is empty, or that this change's own texts have piled up in
// it, because a write that was given up on landed beside a later one.
func (r rewrite) isLeftover(n note) bool {
	const mostPiled = 4
	gist := n.content.Gist()
	if gist == "" {
		return true
	}
	own := []string{document.FromMarkdown(r.Want).Gist(), document.FromMarkdown(r.Before).Gist(), r.plainBefore().Gist()}
	return !slices.Contains(own, gist) && madeOf(gist, own, mostPiled)
}

// madeOf reports whether the text is a run of no more than most of the pieces.
func madeOf(text string, pieces []string, most int) bool {
	if text == "" {
		return true
	}
	return most > 0 && slices.ContainsFunc(pieces, func(piece string) bool {
		rest, found := strings.CutPrefix(text, piece)
		return found && madeOf(rest, pieces, most-1)
	})
}

// settleRewrite also repairs a leftover. It leaves alone any text that it does not know, which
// the user may have typed.
func (s *service) settleRewrite(ctx context.Context, run worker.Run[rewrite], n note) (change.Verdict, outcome, error) {
	r := run.Data
	if r.Backup == "" || n.revision() == r.Note.Revision {
		return change.NotLanded, outcome{}, nil
	}
	if n.AttachmentsUnknown && r.isLeftover(n) {
		return "", outcome{}, worker.ErrMayStillLand // that may pass, and an emptied note is not given up
	}
	if n.checkWritable() != nil || n.whyNotRebuildable() != nil {
		return change.Unclear, outcome{}, nil
	}
	mayRetry := n.revision() == r.Plain && r.PlainRestores < mostPlainRestores
	if mayRetry && run.Now.Sub(r.Restored).Abs() < r.retryDelay() {
		return "", outcome{}, worker.ErrMayStillLand
	}
	if mayRetry || r.isLeftover(n) {
		if err := s.restore(ctx, run, n); err != nil && !errors.Is(err, errPlainlyRestored) {
			return "", outcome{}, err
		}
		return "", outcome{}, worker.ErrMayStillLand
	}
	// Now is from before the note was read, so whatever had landed by then is in n.
	if run.Now.Sub(r.Restored).Abs() < maxRestoreDelay {
		return "", outcome{}, worker.ErrMayStillLand
	}
	if n.revision() == r.Plain {
		return change.Unclear, outcome{}, nil // the styles are only in the backup
	}
	return s.judgeRewrite(ctx, run, n)
}

func (s *service) judgeRewrite(ctx context.Context, run worker.Run[rewrite], n note) (change.Verdict, outcome, error) {
	r := run.Data
	// The two can differ in style alone, and then the last step taken decides.
	candidates := []string{r.Want, r.Before}
	if !r.Restored.IsZero() {
		slices.Reverse(candidates)
	}
	for _, markdown := range candidates {
		switch found, err := s.holds(ctx, n, markdown); {
		case fault.Is(err, fault.Timeout):
			return "", outcome{}, err
		case found && markdown == r.Want:
			return change.Landed, r.outcome(n, run.Now), nil
		case found:
			return change.NotLanded, outcome{}, nil
		}
	}
	return change.Unclear, outcome{}, nil
}
