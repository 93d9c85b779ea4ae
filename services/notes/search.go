package notes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/services/notes/index"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/rank"
	"kairos/shared/text/search"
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
	Query string `json:"query" is:"required,search"`
	Limit int    `json:"limit" default:"25" max:"2000"`
	filterArgs
}

// scope is the part of the index that one call may see, and has asked for.
type scope struct {
	library *index.Snapshot
	words   *rank.Index
	tree    tree
	// folders says, by id, whose notes are in scope.
	folders    map[string]bool
	now        time.Time
	asOf       string
	incomplete []tool.Gap
	// shown collects the ids of the notes that an answer shows.
	shown *[]string
}

// answerFrom makes an answer from the index, and again if a note that it shows has been locked
// or moved since the index looked.
func answerFrom[A any](ctx context.Context, s *service, call worker.Call, args filterArgs, query search.Query, answer func(scope) A) (none A, _ error) {
	const mostChecks = 2
	foldersDecide := !call.Rights.SeesAll(app) || args.Folder != ""
	for checks := 0; ; checks++ {
		in, err := s.scopeOf(ctx, call, args, query)
		if err != nil {
			return none, err
		}
		made := answer(in)
		if checks > mostChecks {
			return made, nil
		}
		changed := true
		if checks < mostChecks {
			changed, err = s.index.Check(ctx, *in.shown, foldersDecide, call.Now)
		} else {
			err = s.index.CheckAll(ctx)
		}
		if err != nil {
			return none, err
		}
		if !changed {
			return made, nil
		}
	}
}

// scopeOf names, with a query, also the texts that a search would miss.
func (s *service) scopeOf(ctx context.Context, call worker.Call, args filterArgs, query search.Query) (scope, error) {
	load := s.index.Current
	if query != nil {
		load = s.index.ForSearch
	}
	library, err := load(ctx)
	if err != nil {
		return scope{}, err
	}
	t, err := s.treeOf(library.Tree)
	if err != nil {
		return scope{}, err
	}
	unread := unreadable{library.UnreadFolders, library.UnreadNotes}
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
	in := scope{library: library, words: &s.index.Words, tree: t, folders: map[string]bool{}, now: call.Now, shown: new([]string)}
	for _, f := range append(slices.Clone(t.folders), folder{}) {
		in.folders[f.ID] = inScope(f) && !unread.mayHide(f, t, call.Rights)
	}
	in.asOf = dates.Time(library.AsOf.In(call.Now.Location()))
	if library.Behind != nil {
		in.incomplete = []tool.Gap{tool.GapOf("notes that are not read yet", library.Behind)}
	}
	in.incomplete = append(in.incomplete, unread.gaps(library.Tree, t, call.Rights, inScope)...)
	if query != nil {
		in.incomplete = append(in.incomplete, in.unreadTables()...)
	}
	return in, nil
}

func (in scope) unreadTables() (gaps []tool.Gap) {
	if count := len(in.where((*index.Note).MayHaveTables)); count > 0 {
		gaps = append(gaps, tool.Gap{
			What: fmt.Sprintf("words in the tables and files of up to %d notes", count),
			Why:  "Tables are read note by note, and these are not read yet. Ask again, or with fresh: true.",
		})
	}
	return gaps
}

// where lists the notes that keep accepts, newest first.
func (in scope) where(keep func(*index.Note) bool) (notes []*index.Note) {
	for i := range in.library.Notes {
		if n := &in.library.Notes[i]; in.folders[n.Folder] && keep(n) {
			notes = append(notes, n)
		}
	}
	return notes
}

func (in scope) modifiedIn(span dates.Range) []*index.Note {
	return in.where(func(e *index.Note) bool { return span.Contains(time.Unix(e.Modified, 0)) })
}

func (in scope) all() []*index.Note { return in.where(func(*index.Note) bool { return true }) }

func (in scope) search(notes []*index.Note, question rank.Question) *rank.Found {
	return in.words.Search(rank.ItemsOf(notes, in.library.Describe), question)
}

// notSearched says what a search of these notes leaves out.
func (in scope) notSearched(notes []*index.Note) (all []string) {
	files := in.library.CountFiles(notes)
	locked := list.Keep(notes, func(n *index.Note) bool { return n.Locked })
	add := func(count int, format string) {
		if count > 0 {
			all = append(all, fmt.Sprintf(format, count))
		}
	}
	add(files.Unread, "notes' attachments that are not read yet (%d); ask again later, or with fresh: true")
	add(files.Unreadable, "notes' attachments that Kairos cannot read (%d)")
	add(files.Cut, "parts of notes' attachments that are very long or scanned (%d); notes_read gives or names them")
	add(len(locked), "the text of locked notes (%d)")
	return all
}

func (in scope) show(e *index.Note) result.Note {
	*in.shown = append(*in.shown, e.ID)
	return show(e.Header, in.tree.byID[e.Folder], in.now)
}

func (in scope) showAt(e *index.Note, place rank.Place) result.Note {
	shown := in.show(e)
	shown.Place = place
	shown.Snippet = cmp.Or(place.Snippet, e.Title)
	// Even in the user's own note a file is as a rule someone else's.
	if !shown.FromOthers {
		shown.Origin = tool.Others(slices.Contains(place.MatchedIn, "attachment"), "snippet")
	}
	return shown
}

func (in scope) list(selection tool.Selection) result.NoteList {
	return result.NoteList{Clock: tool.ClockAt(in.now), AsOf: in.asOf, Incomplete: in.incomplete, Selection: selection, Notes: []result.Note{}}
}

func (s *service) listTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_list", Title: "List notes", FromMemory: true, Example: `{"modified_since":"yesterday"}`,
		Description: "Notes, last changed first, each with a short preview.",
	}, func(ctx context.Context, call worker.Call, args listArgs) (result.NoteList, error) {
		span, err := dates.ParseRange(args.ModifiedSince, args.ModifiedUntil, call.Now)
		if err != nil {
			return result.NoteList{}, err
		}
		return answerFrom(ctx, s, call, args.filterArgs, nil, func(in scope) result.NoteList {
			page, selection := tool.Select(in.modifiedIn(span), args.Offset, args.Limit)
			list := in.list(selection)
			for _, n := range page {
				shown := in.show(n)
				shown.Preview = excerpt.Opening(n.Text())
				list.Notes = append(list.Notes, shown)
			}
			return list
		})
	})
}

var errNoWords = fault.New(fault.InvalidInput, "The query has no words.").WithFix("Give words to look for, or use notes_list.")

func (s *service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_search", Title: "Search notes", FromMemory: true, Example: `{"query":"lease deposit"}`,
		Description: "Notes that hold every word in title, text or attachments, best first; near has those that lack some. A whole question works.",
	}, func(ctx context.Context, call worker.Call, args searchArgs) (result.NoteList, error) {
		query := search.Parse(args.Query)
		if len(query) == 0 {
			return result.NoteList{}, errNoWords
		}
		return answerFrom(ctx, s, call, args.filterArgs, query, func(in scope) result.NoteList {
			notes := in.all()
			found := in.search(notes, rank.Ask(args.Query, call.Now))
			page, selection := tool.Select(found.Matches, args.Offset, args.Limit)
			list := in.list(selection)
			list.Notes = rank.Shown(found, notes, page, in.showAt)
			list.Near = rank.Shown(found, notes, found.NearFor(args.Offset), in.showAt)
			list.NotSearched = in.notSearched(notes)
			return list
		})
	})
}
