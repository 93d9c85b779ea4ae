package notes

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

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

type scorer func(*entry) int

// scope is the part of the index that one call may see, and has asked for.
type scope struct {
	library *snapshot
	tree    tree
	// folders says, by id, whose notes are in scope.
	folders    map[string]bool
	now        time.Time
	asOf       string
	incomplete []tool.Gap
}

func (s *service) scopeOf(ctx context.Context, call worker.Call, args filterArgs) (scope, error) {
	library, t, err := s.library(ctx)
	if err != nil {
		return scope{}, err
	}
	var only folder
	if args.Folder != "" {
		if only, err = t.named(args.Folder, call.Rights); err != nil {
			return scope{}, err
		}
	}
	inScope := func(f folder) bool {
		isAskedFor := only.ID == "" || f.within(only)
		wantsDeleted := args.IncludeDeleted || only.Trash
		return f.visible(call.Rights) && isAskedFor && (!f.Trash || wantsDeleted)
	}
	in := scope{library: library, tree: t, folders: map[string]bool{}, now: call.Now}
	for _, f := range append(slices.Clone(t.folders), folder{}) {
		in.folders[f.ID] = inScope(f) && !library.unreadable.mayHide(f, t, call.Rights)
	}
	in.asOf = dates.Time(library.began.In(call.Now.Location()))
	if library.stoppedBy != nil {
		in.incomplete = []tool.Gap{{What: "notes that are not read yet", Why: "Notes was too slow. Calling again goes on from here."}}
	}
	in.incomplete = append(in.incomplete, library.unreadable.gaps(library.raw, t, call.Rights, inScope)...)
	return in, nil
}

// best lists the notes that score above 0, best and then newest first.
func (in scope) best(score scorer) []*entry {
	byScore := map[int][]*entry{}
	for i := range in.library.notes {
		e := &in.library.notes[i]
		if !in.folders[e.folder] {
			continue
		}
		if points := score(e); points > 0 {
			byScore[points] = append(byScore[points], e)
		}
	}
	var hits []*entry
	for _, points := range slices.Backward(slices.Sorted(maps.Keys(byScore))) {
		hits = append(hits, byScore[points]...)
	}
	return hits
}

func (in scope) modifiedIn(span dates.Range) []*entry {
	return in.best(func(e *entry) int { return points(span.Contains(time.Unix(e.Modified, 0)), 1) })
}

func (in scope) holding(words fold.Query) []*entry {
	return in.best(rankingOf(words, in.library.common).score)
}

func (in scope) show(e *entry) result.Note { return show(e.header, in.tree.byID[e.folder], in.now) }

func (in scope) showWithPreview(e *entry) result.Note {
	shown := in.show(e)
	shown.Preview = opening(e.text.String())
	return shown
}

func (in scope) showWithSnippet(e *entry, words fold.Query) result.Note {
	shown := in.show(e)
	shown.Snippet = e.snippet(append([]string{strings.Join(words, " ")}, words...))
	return shown
}

func (in scope) page(hits []*entry, offset, limit int, show func(*entry) result.Note) result.NoteList {
	page, selection := tool.Select(hits, offset, limit)
	list := result.NoteList{Clock: tool.ClockAt(in.now), AsOf: in.asOf, Incomplete: in.incomplete, Selection: selection, Notes: []result.Note{}}
	for _, e := range page {
		list.Notes = append(list.Notes, show(e))
	}
	return list
}

func (s *service) listTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_list", Title: "List notes", Example: `{"modified_since":"yesterday"}`,
		Description: "Notes, last changed first, each with a short preview.",
	}, func(ctx context.Context, call worker.Call, args listArgs) (result.NoteList, error) {
		span, err := dates.ParseRange(args.ModifiedSince, args.ModifiedUntil, call.Now)
		if err != nil {
			return result.NoteList{}, err
		}
		in, err := s.scopeOf(ctx, call, args.filterArgs)
		if err != nil {
			return result.NoteList{}, err
		}
		return in.page(in.modifiedIn(span), args.Offset, args.Limit, in.showWithPreview), nil
	})
}

var errNoWords = fault.New(fault.InvalidInput, "The query has no words.").WithFix("Give words to look for, or use notes_list.")

func (s *service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_search", Title: "Search notes", Example: `{"query":"lease deposit"}`,
		Description: "Notes that hold every word in title or text, best first. Locked notes match by title only.",
	}, func(ctx context.Context, call worker.Call, args searchArgs) (result.NoteList, error) {
		words := fold.NewQuery(args.Query)
		if len(words) == 0 {
			return result.NoteList{}, errNoWords
		}
		in, err := s.scopeOf(ctx, call, args.filterArgs)
		if err != nil {
			return result.NoteList{}, err
		}
		show := func(e *entry) result.Note { return in.showWithSnippet(e, words) }
		return in.page(in.holding(words), args.Offset, args.Limit, show), nil
	})
}
