package index_test

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kairos/services/notes/index"
	"kairos/shared/fault"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
)

// library answers an index as Notes' scripts do, and counts how.
type library struct {
	notes   map[string]*index.Single
	path    string
	onDisk  bool
	singles int
	// columnOf changes the texts of a folder on their way.
	columnOf func(texts []*string)
	// afterMembers and afterSurvey change the library in the middle of a script, and between two.
	afterMembers, afterSurvey func()
	// listings counts the surveys that listed the members.
	listings int
	err      error
}

func newLibrary(t *testing.T, count int) *library {
	l := &library{
		notes: map[string]*index.Single{}, path: filepath.Join(t.TempDir(), "notes.db"),
		columnOf: func([]*string) {}, afterMembers: func() {}, afterSurvey: func() {},
	}
	for i := range count {
		l.write(fmt.Sprint("n", i), fmt.Sprintf("Note %d.\nplain", i))
	}
	return l
}

// fill makes a folder with this many new notes.
func (l *library) fill(folder string, count int) {
	for i := range count {
		id := fmt.Sprint(folder, i)
		l.write(id, fmt.Sprintf("Note %s.\nplain", id))
		l.notes[id].Folder = folder
	}
}

func (l *library) members() map[string][]string {
	members := map[string][]string{"work": nil, "work/inner": nil, "trash": nil}
	for _, n := range l.notes {
		members[n.Folder] = nil
	}
	for folder := range members {
		members[folder] = l.in(folder)
	}
	return members
}

func (l *library) write(id, text string) {
	n := l.notes[id]
	if n == nil {
		n = &index.Single{Header: index.Header{ID: id}, Folder: "work"}
		l.notes[id] = n
	}
	n.Title, _, _ = strings.Cut(text, "\n")
	n.Text = text
	n.Modified++
}

// in lists all below a folder, as some Macs may.
func (l *library) in(folder string) (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(l.notes)) {
		if strings.HasPrefix(l.notes[id].Folder, folder) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (l *library) survey(_ context.Context, request index.SurveyRequest) (index.Survey, error) {
	var found index.Survey
	if request.Folders {
		found.Tree = &index.Tree{}
		for folder := range l.members() {
			found.Tree.Folders = append(found.Tree.Folders, index.Folder{ID: folder})
		}
	}
	if request.Members {
		found.Members = l.members()
		l.listings++
		l.afterMembers()
	}
	rows := &index.Rows{IDs: l.in("")}
	var dates []string
	for _, id := range rows.IDs {
		n := l.notes[id]
		dates = append(dates, fmt.Sprint(n.Modified))
		rows.Modified = append(rows.Modified, n.Modified)
		rows.Locked = append(rows.Locked, n.Locked)
		if request.Details {
			rows.Titles = append(rows.Titles, n.Title)
			rows.Created = append(rows.Created, n.Created)
			rows.Shared = append(rows.Shared, n.Shared)
		}
	}
	found.Dates = strings.Join(dates, ",")
	if !request.First {
		found.Rows = rows
	}
	l.afterSurvey()
	return found, l.err
}

func (l *library) texts(_ context.Context, request index.TextsRequest, take func(index.Texts)) error {
	for _, stretch := range request.Stretches {
		found := index.Texts{Stretch: stretch, IDs: l.in(stretch.Folder)}
		for _, id := range found.IDs {
			found.Texts = append(found.Texts, &l.notes[id].Text)
		}
		if !request.Careful && len(found.Texts) > 0 {
			l.columnOf(found.Texts)
		}
		take(found)
		take(found) // as when a script starts over
	}
	return nil
}

func (l *library) index() *index.Index {
	return index.New(index.Reader{
		Survey: l.survey, Texts: l.texts,
		Singles: func(_ context.Context, ids []string) (singles []index.Single, _ error) {
			for _, id := range ids {
				if n := l.notes[id]; n != nil {
					singles = append(singles, *n)
					l.singles++
				}
			}
			return singles, nil
		},
		Standings: func(_ context.Context, request index.StandingRequest) (all []*index.Standing, _ error) {
			for _, id := range request.IDs {
				all = append(all, &index.Standing{Locked: l.notes[id].Locked, Folder: l.notes[id].Folder})
			}
			return all, nil
		},
		Folders: func(tree index.Tree) (map[string]index.FolderFacts, error) {
			facts := map[string]index.FolderFacts{}
			for _, folder := range tree.Folders {
				facts[folder.ID] = index.FolderFacts{Depth: strings.Count(folder.ID, "/"), Trash: folder.ID == "trash"}
			}
			return facts, nil
		},
	}, diskindex.New(l.path, index.DiskVersion, func() bool { return l.onDisk }))
}

// wantHeldBy fails unless the index has every note as the library does.
func (l *library) wantHeldBy(t *testing.T, x *index.Index, fresh bool) {
	t.Helper()
	held, err := x.Current(refresh.With(t.Context(), refresh.Demands{Fresh: fresh}))
	if err != nil || held.Behind != nil || len(held.Notes) != len(l.notes) {
		t.Fatalf("got %+v, %v", held, err)
	}
	for _, n := range held.Notes {
		want := l.notes[n.ID]
		_, text, _ := strings.Cut(want.Text, "\n")
		if want.Locked {
			text = ""
		}
		if n.Header != want.Header || n.Folder != want.Folder || n.Text() != text {
			t.Errorf("got %+v, want %+v", n, want)
		}
	}
}

func TestTheIndexFollowsTheLibrary(t *testing.T) {
	l := newLibrary(t, 100)
	x := l.index()
	for _, c := range []struct {
		name    string
		change  func()
		singles int
	}{
		{"a first load reads columns", func() {}, 0},
		{"an edit is read by itself", func() { l.write("n1", "Other\nedited") }, 1},
		{"a new note", func() { l.write("new", "New\ntext") }, 1},
		{"a lock takes the text away", func() { l.notes["n2"].Locked = true }, 1},
		{"unlocking brings it back", func() { l.notes["n2"].Locked = false }, 1},
		{"a move reads nothing", func() { l.notes["n3"].Folder = "trash" }, 0},
		{"a note that is gone", func() { delete(l.notes, "n4") }, 0},
		{"a sync of many reads columns", func() {
			for _, id := range l.in("")[:60] {
				l.write(id, "Synced "+id+".\nagain")
			}
		}, 0},
		{"an import into a new folder reads columns", func() { l.fill("imported", 60) }, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			l.singles = 0
			c.change()
			l.wantHeldBy(t, x, true)
			if l.singles != c.singles {
				t.Errorf("it read %d notes one by one", l.singles)
			}
		})
	}
	t.Run("the worker's own write shows at once", func(t *testing.T) {
		l.write("n5", "Own\nwrite")
		x.Wrote("n5")
		l.wantHeldBy(t, x, false)
	})
	t.Run("a check finds a note that was locked", func(t *testing.T) {
		l.notes["n6"].Locked = true
		later := time.Now().Add(time.Minute)
		if changed, err := x.Check(t.Context(), []string{"n7"}, true, later); changed || err != nil {
			t.Errorf("another note: %v, %v", changed, err)
		}
		if changed, err := x.Check(t.Context(), []string{"n6"}, true, later); !changed || err != nil {
			t.Errorf("got %v, %v", changed, err)
		}
		l.wantHeldBy(t, x, false)
	})
}

func TestFoldersThatASyncBringsDuringTheFirstLoadAreReadInColumns(t *testing.T) {
	for name, before := range map[string]int{"into an empty library": 0, "beside other notes": 100} {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t, before)
			l.afterSurvey = sync.OnceFunc(func() { l.fill("synced", 100) })
			l.wantHeldBy(t, l.index(), false)
			if l.singles != 0 {
				t.Errorf("it read %d notes one by one", l.singles)
			}
		})
	}
}

func TestANoteThatComesDuringASurveyGetsItsOwnFolder(t *testing.T) {
	l := newLibrary(t, 100)
	x := l.index()
	l.wantHeldBy(t, x, false)
	l.fill("work", 60)
	l.afterMembers = sync.OnceFunc(func() { l.fill("work/inner", 1) })
	l.wantHeldBy(t, x, true)
}

func TestFoldersThatWereJustListedAreNotListedAgain(t *testing.T) {
	l := newLibrary(t, 2000) // too many for every column to be read each time
	x := l.index()
	l.wantHeldBy(t, x, false)
	l.fill("imported", 60)
	x.Expire()
	l.listings = 0
	l.wantHeldBy(t, x, false)
	if l.listings != 1 || l.singles != 0 {
		t.Errorf("it listed them %d times, and read %d notes one by one", l.listings, l.singles)
	}
}

func TestAColumnThatCannotBeTrusted(t *testing.T) {
	for name, spoil := range map[string]func([]*string){
		"its rows have shifted": func(texts []*string) { slices.Reverse(texts) },
		"a text is withheld":    func(texts []*string) { texts[3] = nil },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t, 100)
			l.columnOf = spoil
			l.wantHeldBy(t, l.index(), false)
		})
	}
}

func TestAFailureIsNeverAnEmptyLibrary(t *testing.T) {
	l := newLibrary(t, 3)
	l.err = fault.New(fault.Unavailable, "Notes failed.")
	x := l.index()
	if _, err := x.Current(t.Context()); !fault.Is(err, fault.Unavailable) {
		t.Errorf("got %v", err)
	}
	l.err = nil
	l.wantHeldBy(t, x, false)
	l.err = fault.New(fault.Unavailable, "Notes failed.")
	x.Expire()
	if held, err := x.Current(t.Context()); err != nil || held.Behind == nil || len(held.Notes) != 3 {
		t.Errorf("got %+v, %v", held, err)
	}
}

func TestARestartReadsOnlyWhatChangedOrWasNotStored(t *testing.T) {
	l := newLibrary(t, 100)
	l.onDisk = true
	l.notes["n1"].Folder = "trash"
	l.wantHeldBy(t, l.index(), false)
	l.write("n2", "Edited\nmeanwhile")
	l.singles = 0
	l.wantHeldBy(t, l.index(), false)
	if l.singles != 2 {
		t.Errorf("it read %d notes", l.singles)
	}
}
