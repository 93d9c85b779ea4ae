package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
)

// work is what is left to read.
type work struct {
	wanted map[string]*want
	// again holds the notes that the next survey wants whatever their date: their text failed,
	// or was read in the second in which it changed.
	again map[string]bool
	// stretches are the folders whose texts are to be read, and detailsDue asks for the other columns.
	stretches  []Stretch
	detailsDue bool
	careful    bool
}

// want is a note that has to be read.
type want struct {
	// header is set once the columns have described it.
	header *Header
	// rounds counts the tries to read it in bulk: a quick one, then a careful one.
	rounds int
	// insisted says that its date proves nothing. own says so of a note that the worker has in hand.
	insisted, own bool
}

const (
	bulkRounds = 2
	eventPrice = 15 * time.Millisecond
)

func (x *Index) want(id string) *want {
	if x.wanted[id] == nil {
		x.wanted[id] = &want{}
	}
	return x.wanted[id]
}

func (x *Index) insist(id string) {
	x.wanted[id] = &want{insisted: true, own: true}
}

func (x *Index) isReading() bool { return x.detailsDue || len(x.stretches) > 0 || len(x.wanted) > 0 }

// planNext follows every reading. It turns to whole columns if many notes are wanted.
func (x *Index) planNext() {
	if !x.isReading() {
		if !x.loaded {
			x.loadedAt = clock.Now()
		}
		x.loaded = true
		x.currentAt = x.datedAt
		// A map keeps its size, and this one has held the whole library.
		x.wanted = map[string]*want{}
		return
	}
	if x.detailsDue || len(x.stretches) > 0 {
		return
	}
	ids := x.wantedInBulk()
	x.detailsDue = ids != nil
	x.careful = slices.ContainsFunc(ids, func(id string) bool { return x.wanted[id].rounds > 0 })
}

// wantedInBulk gives the notes for which whole columns are worth another try, or nil if they are few.
func (x *Index) wantedInBulk() []string {
	ids := list.Keep(slices.Collect(maps.Keys(x.wanted)), func(id string) bool { return x.wanted[id].rounds < bulkRounds })
	if len(ids) <= FewNotes {
		return nil
	}
	return ids
}

// planTexts follows the surveys that describe and place every note. Only then is it known
// which folders to read: an import or a first sync brings folders of its own.
func (x *Index) planTexts(careful bool) {
	ids := x.wantedInBulk()
	if ids == nil {
		return
	}
	x.careful = careful
	folders := map[string]bool{}
	for _, id := range ids {
		x.wanted[id].rounds++
		folders[x.places[id]] = true
	}
	// A note that came after the members were listed could be in any folder.
	x.readInBulk(func(folder string) bool { return folders[folder] || folders[""] })
}

// readInBulk takes the deepest folders first. A folder may list all below it, and a note must
// never pass for that of a folder around its own.
func (x *Index) readInBulk(includes func(folder string) bool) {
	deepestFirst := func(a, b string) int { return cmp.Or(x.folders[b].Depth-x.folders[a].Depth, cmp.Compare(a, b)) }
	for _, folder := range slices.SortedFunc(maps.Keys(x.folders), deepestFirst) {
		if includes(folder) {
			x.stretches = append(x.stretches, Stretch{Folder: folder})
		}
	}
}

// isSmall reports that reading every column but the text is about as quick as a look at the dates should be.
func (x *Index) isSmall() bool {
	const columns = 7
	return columns*x.column.Of(x.count)+eventPrice*time.Duration(len(x.folders)) < time.Second
}

func (x *Index) surveyPiece(details bool) refresh.Piece {
	name := "the folders"
	if details {
		name = "the folders and titles"
	}
	return refresh.Piece{Name: name, ReadAt: x.surveyedAt, Life: refresh.Usual, Renew: func(ctx context.Context) error {
		return x.survey(ctx, SurveyRequest{Folders: true, Members: true, Details: details})
	}}
}

// needsFolders is false in a first load, which reads every folder, and if the last survey listed them.
func (x *Index) needsFolders() bool {
	return len(x.stretches) == 0 && !x.surveyedAt.Equal(x.datedAt)
}

// readingPieces lists the next step towards the wanted notes, if there is one.
func (x *Index) readingPieces() []refresh.Piece {
	piece := refresh.Piece{ReadAt: x.currentAt, Life: time.Millisecond}
	switch {
	case x.detailsDue:
		piece.Name = "the titles"
		request := SurveyRequest{Folders: x.needsFolders(), Members: x.needsFolders(), Details: true}
		piece.Renew = func(ctx context.Context) error { return x.survey(ctx, request) }
	case len(x.stretches) > 0:
		piece.Name = "the texts"
		piece.Renew = x.readTexts
	case len(x.wanted) > 0:
		piece.Name = "changed notes"
		piece.Renew = x.readWanted
	default:
		return nil
	}
	// The worker's own writes show at once, so a call cannot do without them.
	for _, w := range x.wanted {
		if w.own {
			piece.ReadAt = time.Time{}
		}
	}
	return []refresh.Piece{piece}
}

// withUnreadTables gives the next few of such notes, newest first.
func (x *Index) withUnreadTables() []string {
	var notes []*Note
	for id, n := range x.notes {
		if n.mayHaveTables && !x.again[id] {
			notes = append(notes, n)
		}
	}
	slices.SortFunc(notes, func(a, b *Note) int { return cmp.Compare(b.Modified, a.Modified) })
	var ids []string
	for _, n := range notes[:min(len(notes), FewNotes)] {
		ids = append(ids, n.ID)
	}
	return ids
}

func (x *Index) tablesPiece(ids []string) refresh.Piece {
	return refresh.Piece{Name: "tables", Renew: func(ctx context.Context) error { return x.readSingles(ctx, ids) }}
}

func (x *Index) backgroundPieces() []refresh.Piece {
	unread := x.unreadFiles()
	x.mu.Lock()
	defer x.mu.Unlock()
	pieces := append(x.readingPieces(), x.surveyPiece(x.started && x.isSmall()))
	if ids := x.withUnreadTables(); ids != nil {
		pieces = append(pieces, x.tablesPiece(ids))
	}
	if x.loaded && !x.learnt {
		pieces = append(pieces, refresh.Piece{Name: "the words", Renew: x.learnWords})
	}
	if len(unread) > 0 {
		pieces = append(pieces, x.filePiece(unread[0]))
	}
	return pieces
}

// ensure brings the index up to date for a call.
func (x *Index) ensure(ctx context.Context) []refresh.Lag {
	demands := refresh.DemandsOf(ctx)
	return x.Keeper.Ensure(ctx, func() []refresh.Piece {
		x.mu.Lock()
		defer x.mu.Unlock()
		if !x.started {
			return []refresh.Piece{x.surveyPiece(false)}
		}
		dates := refresh.Piece{Name: "the dates", ReadAt: x.datedAt, Life: refresh.Brief, Renew: func(ctx context.Context) error {
			return x.survey(ctx, SurveyRequest{})
		}}
		pieces := []refresh.Piece{x.surveyPiece(demands.Fresh), dates}
		if x.isSmall() {
			pieces = []refresh.Piece{x.surveyPiece(true)}
			pieces[0].Life = refresh.Brief
		}
		// A look for changes can take longer than it stays young, and must not starve the reading.
		return append(x.readingPieces(), pieces...)
	})
}

// readSomeTables gives a call one script's worth, or all if it asks for fresh. A search names what is left.
func (x *Index) readSomeTables(ctx context.Context) {
	isFirst := true
	x.Keeper.Ensure(ctx, func() []refresh.Piece {
		x.mu.Lock()
		defer x.mu.Unlock()
		ids := x.withUnreadTables()
		hasItsTurn := isFirst || refresh.DemandsOf(ctx).Fresh
		isFirst = false
		if ids == nil || !hasItsTurn {
			return nil
		}
		return []refresh.Piece{x.tablesPiece(ids)}
	})
}
