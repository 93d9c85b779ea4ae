package music

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"kairos/shared/api/music"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

const (
	// quickRead is what a call waits for a small library, to have it as it is now.
	quickRead = 500 * time.Millisecond
	// largeRead, every four minutes, would keep Music busy for a minute in the hour.
	largeRead = 3 * time.Second
)

// library is Music's tracks in memory. Calls share it, so none may change it.
type library struct {
	tracks []music.Track
	gaps   []tool.Gap
}

func libraryOf(read answer) library { return library{read.Tracks, read.gaps("tracks")} }

// memory holds the library. Plays change with each song, and nothing tells which rows did
// without reading their columns, so it is renewed whole.
type memory struct {
	music  *osa.App
	keeper *refresh.Keeper
	words  rank.Index
	// reading counts the reads of the library that are under way.
	reading atomic.Int32

	mu      sync.Mutex
	library library
	readAt  time.Time
	took    time.Duration
}

func newMemory(app *osa.App) *memory {
	m := &memory{music: app}
	m.keeper = refresh.NewKeeper(refresh.Source{
		Pieces:   func() []refresh.Piece { return []refresh.Piece{m.piece()} },
		Describe: m.describe,
		Count:    app.Counter("libraryPlaylists", 0, "tracks"),
	})
	return m
}

func (m *memory) piece() refresh.Piece {
	m.mu.Lock()
	defer m.mu.Unlock()
	piece := refresh.Piece{Name: "the library", ReadAt: m.readAt, Life: refresh.Usual, Cost: m.took}
	if m.took > largeRead {
		piece.Life = refresh.Long
	}
	piece.Renew = func(ctx context.Context) error {
		_, err := m.read(ctx, "library")
		return err
	}
	return piece
}

func (m *memory) neededByCall() []refresh.Piece {
	piece := m.piece()
	if piece.Cost < quickRead {
		piece.Life = refresh.Brief
	}
	return []refresh.Piece{piece}
}

func (m *memory) describe() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.readAt.IsZero() {
		return ""
	}
	return list.Count(len(m.library.tracks), "track")
}

// current gives the library and its age. While Music is closed it fails, whatever is in memory.
func (m *memory) current(ctx context.Context, open bool) (library, time.Time, error) {
	// A read under way shows that Music runs, and the question would have to wait for it.
	if m.reading.Load() == 0 {
		want := "running"
		if open {
			want = "permission" // any event opens it
		}
		if _, err := musicScript.Run(ctx, m.music, question{Want: want, Open: open}); err != nil {
			return library{}, time.Time{}, err
		}
	}
	behind, err := worker.LagsAsGaps(m.keeper.Ensure(ctx, m.neededByCall))
	if err != nil {
		return library{}, time.Time{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	held := m.library
	held.gaps = slices.Concat(held.gaps, behind)
	return held, m.readAt, nil
}

// readForLog reads the library for the play log. If one is in memory, it also reads the two
// columns that the log does not need, which spares the background its next reading.
func (m *memory) readForLog(ctx context.Context, request music.Request) (_ music.Library, err error) {
	ctx = osa.WithScriptTracking(ctx)
	if request.GivesWay {
		ctx = osa.GivingWay(ctx, 0)
	}
	var read answer
	if m.piece().ReadAt.IsZero() {
		read, err = musicScript.Run(ctx, m.music, question{Want: "log"})
	} else {
		read, err = m.read(ctx, "library and log")
	}
	if osa.GaveWay(ctx) {
		return music.Library{GaveWay: true}, nil
	}
	// To the play log, a count or a date that failed would look like a change.
	isDoubtful := func(t music.Track) bool { return slices.Contains(read.Doubtful, t.ID) }
	return music.Library{Tracks: list.Drop(read.Tracks, isDoubtful)}, err
}

func (m *memory) read(ctx context.Context, want string) (answer, error) {
	m.reading.Add(1)
	defer m.reading.Add(-1)
	began := clock.Now()
	had := osa.Remaining(ctx)
	read, err := musicScript.Run(ctx, m.music, question{Want: want})
	if err != nil {
		return read, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.library = libraryOf(read)
	m.readAt = began
	m.took = had - osa.Remaining(ctx)
	return read, nil
}

// rowsOf tells where in the library these tracks were last seen, which spares a script the column of ids.
func (m *memory) rowsOf(ids ...string) map[string]int {
	m.mu.Lock()
	defer m.mu.Unlock()
	rows := map[string]int{}
	for row, t := range m.library.tracks {
		if slices.Contains(ids, t.ID) {
			rows[t.ID] = row
		}
	}
	return rows
}
