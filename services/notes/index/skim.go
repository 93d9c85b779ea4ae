package index

import (
	"context"
	"strconv"
	"strings"

	"kairos/shared/refresh"
	"kairos/shared/text/search"
)

// skim lets the first search of a large library do without five columns: it reads the texts,
// and then only the notes that may match.
type skim struct {
	skimming bool
	// firstDates are those from before the texts were read. A note that has another date by the
	// time that it is described has changed since.
	firstDates map[int64]bool
	// titled says that a text was seen to start with its note's title.
	titled bool
}

const (
	// mostSkimmed is the largest library whose texts a single call can expect to read.
	mostSkimmed = 20_000
	// mostCandidates can be read one by one in less time than the columns.
	mostCandidates = 25
)

func (x *Index) beginSkim() {
	x.skimming = !x.isSmall() && x.count <= mostSkimmed
	x.firstDates = map[int64]bool{}
	for date := range strings.SplitSeq(x.dates, ",") {
		seconds, _ := strconv.ParseInt(date, 10, 64)
		x.firstDates[seconds] = true
	}
}

// ForSearch is Current, but its Notes may lack those that cannot match the query.
func (x *Index) ForSearch(ctx context.Context, query search.Query) (*Snapshot, error) {
	lags := x.ensure(ctx, !refresh.DemandsOf(ctx).Fresh)
	if lags == nil && x.wantCandidates(query) {
		lags = x.Keeper.Ensure(ctx, func() []refresh.Piece {
			x.mu.Lock()
			defer x.mu.Unlock()
			return x.readingPieces(x.skimming)
		})
	}
	x.mu.Lock()
	skimmed := x.skimming && x.titled
	needsColumns := x.detailsDue && !skimmed
	x.mu.Unlock()
	if lags == nil && needsColumns {
		return x.Current(ctx)
	}
	return x.snapshot(lags, skimmed)
}

// wantCandidates reports whether the skim goes on.
func (x *Index) wantCandidates(query search.Query) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.skimming {
		return false
	}
	var candidates []string
	var sample string
	hasSample := x.titled
	for id, d := range x.drafts {
		// Without a text it may be locked, and then only its title tells.
		if d.isEmpty() || d.note.mayHaveTables || d.note.mayMatch(query) {
			candidates = append(candidates, id)
			hasSample = hasSample || !d.isEmpty()
		} else {
			sample = id
		}
	}
	for id := range x.places {
		// A note that came meanwhile can push another out of the last part of a large folder.
		if x.drafts[id] == nil && x.notes[id] == nil {
			candidates = append(candidates, id)
		}
	}
	if !hasSample && sample != "" {
		candidates = append(candidates, sample)
	}
	if len(candidates) > mostCandidates {
		x.skimming = false
		return false
	}
	for _, id := range candidates {
		x.want(id)
	}
	return true
}

// mayMatch leaves out what the query excludes, which the text of a locked note must not decide.
func (n *Note) mayMatch(query search.Query) bool {
	return query.Holds(func(term search.Term) bool { return !term.Not && (term.In(n.foldedTitle) || term.In(n.foldedText)) })
}

// checkSkim ends the skim if a note is not as the column had it, or its text lacks its title.
func (x *Index) checkSkim(s Single, n *Note) {
	d := x.drafts[s.ID]
	if d == nil || s.Locked || strings.TrimSpace(s.Text) == "" {
		return
	}
	x.titled = s.fits(s.Text) && strings.Contains(n.foldedText, d.note.foldedText)
	x.skimming = x.skimming && x.titled
}
