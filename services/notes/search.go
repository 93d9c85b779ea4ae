package notes

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// freshness is embedded in every result that comes from the index.
type freshness struct {
	tool.Clock
	AsOf       string     `json:"as_of"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
}

func (s *snapshot) freshness(now time.Time) freshness {
	f := freshness{Clock: tool.ClockAt(now), AsOf: dates.Time(s.began.In(now.Location()))}
	if s.cut != nil {
		f.Incomplete = []tool.Gap{{What: "notes that are not read yet", Why: "Notes was too slow. Calling again goes on from here."}}
	}
	return f
}

type filterArgs struct {
	Folder         string `json:"folder" help:"Name, path or id; includes subfolders"`
	IncludeDeleted bool   `json:"include_deleted"`
	Offset         int    `json:"offset"`
}

type listArgs struct {
	ModifiedSince string `json:"modified_since"`
	ModifiedUntil string `json:"modified_until"`
	Limit         int    `json:"limit" default:"50" max:"2000"`
	filterArgs
}

type searchArgs struct {
	Query string `json:"query" is:"required"`
	Limit int    `json:"limit" default:"25" max:"2000"`
	filterArgs
}

type listResult struct {
	freshness
	tool.Selection
	Notes []shownNote `json:"notes"`
}

type scorer func(*entry) int

// pick lists the visible notes that score above 0, best and then newest first.
func (s *service) pick(ctx context.Context, call worker.Call, args filterArgs, limit int, scoring func(*snapshot) scorer, excerpt func(*entry, *shownNote)) (listResult, error) {
	library, t, err := s.library(ctx)
	if err != nil {
		return listResult{}, err
	}
	var only folder
	if args.Folder != "" {
		if only, err = t.named(args.Folder, call.Rights); err != nil {
			return listResult{}, err
		}
	}
	inScope := func(f folder) bool {
		return f.visible(call.Rights) && (only.ID == "" || f.within(only)) && (!f.Trash || args.IncludeDeleted || only.Trash)
	}
	wanted := map[string]bool{}
	for _, f := range append(slices.Clone(t.folders), folder{}) {
		wanted[f.ID] = inScope(f) && !library.unread.mayHide(f, t, call.Rights)
	}
	score, byScore := scoring(library), map[int][]*entry{}
	for i := range library.notes {
		if e := &library.notes[i]; wanted[e.folder] {
			if points := score(e); points > 0 {
				byScore[points] = append(byScore[points], e)
			}
		}
	}
	var hits []*entry
	for _, points := range slices.Backward(slices.Sorted(maps.Keys(byScore))) {
		hits = append(hits, byScore[points]...)
	}
	page, selection := tool.Select(hits, args.Offset, limit)
	result := listResult{freshness: library.freshness(call.Now), Selection: selection, Notes: []shownNote{}}
	result.Incomplete = append(result.Incomplete, library.unread.gaps(library.raw, t, call.Rights, inScope)...)
	for _, h := range page {
		shown := show(h.header, t.byID[h.folder], call.Now)
		excerpt(h, &shown)
		result.Notes = append(result.Notes, shown)
	}
	return result, nil
}

func (s *service) listTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_list", Title: "List notes", Example: `{"modified_since":"yesterday"}`,
		Description: "Notes, last changed first, each with a short preview.",
	}, func(ctx context.Context, call worker.Call, args listArgs) (listResult, error) {
		span, err := dates.ParseRange(args.ModifiedSince, args.ModifiedUntil, call.Now)
		if err != nil {
			return listResult{}, err
		}
		inSpan := func(e *entry) int { return points(span.Contains(time.Unix(e.Modified, 0)), 1) }
		return s.pick(ctx, call, args.filterArgs, args.Limit, func(*snapshot) scorer { return inSpan },
			func(e *entry, shown *shownNote) { shown.Preview = opening(e.text.String()) })
	})
}

func (s *service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_search", Title: "Search notes", Example: `{"query":"lease deposit"}`,
		Description: "Notes that hold every word in title or text, best first. Locked notes match by title only.",
	}, func(ctx context.Context, call worker.Call, args searchArgs) (listResult, error) {
		words := fold.NewQuery(args.Query)
		if len(words) == 0 {
			return listResult{}, fault.New(fault.InvalidInput, "The query has no words.").WithFix("Give words to look for, or use notes_list.")
		}
		return s.pick(ctx, call, args.filterArgs, args.Limit, func(library *snapshot) scorer { return rankingOf(words, library.common).score },
			func(e *entry, shown *shownNote) {
				shown.Snippet = e.snippet(append([]string{strings.Join(words, " ")}, words...))
			})
	})
}
