package eventkit

import (
	"context"
	"sync"
	"time"

	"kairos/shared/dates"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/tool"
	"kairos/shared/turn"
	"kairos/shared/worker"
)

// WatchLibrary follows Library in a script that a Watch runs.
var WatchLibrary = osa.From(&scripts, "watch")

// Watched is an event or a reminder, as a Watch needs to know it.
type Watched interface {
	// Key is the same before and after a change.
	Key(mac *time.Location) string
	// Series is the id that an occurrence shares with the others, or empty.
	Series() string
	// Calendar is the id of its calendar or list.
	Calendar() string
	// ModifiedAt is in epoch seconds, or 0.
	ModifiedAt() int64
	// UnreadableParts names what could not be read of it.
	UnreadableParts() Unreadable
}

// Held is an item in memory. Its Stamp, made in watch.js, differs once the item has changed.
type Held[T Watched] struct {
	Stamp   string `json:"stamp"`
	Created int64  `json:"created"`
	Item    T      `json:"item"`
}

// WatchQuery is the input of a Watch's script.
type WatchQuery struct {
	Range [2]int64 `json:"range"`
	// Known has the stamps of the items that need not be read in full.
	Known []string `json:"known,omitempty"`
	// IDs asks for these items instead, wherever they are.
	IDs []string `json:"ids,omitempty"`
}

// Listing is the answer of a Watch's script.
type Listing[T Watched] struct {
	Calendars []Calendar `json:"calendars"`
	// Kept has the known stamps that are still there, and Described all other items, read in full.
	Kept      []string  `json:"kept"`
	Described []Held[T] `json:"described"`
}

// Reading is a store at one time. Calls share it, so none may change it.
type Reading[T Watched] struct {
	Calendars []Calendar
	Items     []Held[T]
	// Window is the time that events were read for.
	Window dates.Range
	ReadAt time.Time

	zone *time.Location
	// writes is App.Writes as the reading began, and fullyReadAt when every item was last read in full.
	writes      int64
	fullyReadAt time.Time
}

// Watch keeps a store's items in memory, for searching a large store and for telling what changed.
type Watch[T Watched] struct {
	Keeper *refresh.Keeper

	store  Store
	noun   string
	script osa.Script[WatchQuery, Listing[T]]
	// refine lets the worker drop or complete the differences between two readings.
	refine func(ctx context.Context, before, after Reading[T], found []Difference[T]) ([]Difference[T], error)

	// turn keeps readings and writes apart, so that each write lies between two readings.
	turn turn.Queue

	mu      sync.Mutex
	reading Reading[T]
	log     differenceLog[T]
	// writes are those since the reading. overwritten is what those before the first reading found.
	writes           []Write[T]
	overwritten      []T
	knowsWritesSince time.Time
}

// NewWatch touches nothing. noun is "event" or "reminder", and refine may be nil.
func NewWatch[T Watched](store Store, noun string, script osa.Script[WatchQuery, Listing[T]],
	refine func(ctx context.Context, before, after Reading[T], found []Difference[T]) ([]Difference[T], error),
) *Watch[T] {
	w := &Watch[T]{store: store, noun: noun, script: script, refine: refine, turn: turn.NewQueue(1), knowsWritesSince: clock.Now()}
	w.Keeper = refresh.NewKeeper(refresh.Source{Pieces: w.pieces, Describe: w.describe})
	return w
}

func (w *Watch[T]) held() Reading[T] {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.reading
}

// isOutdated is true after a change of Kairos' own, which must show at once, and after a change
// of zone, which floating times follow.
func (w *Watch[T]) isOutdated(r Reading[T]) bool {
	return r.ReadAt.IsZero() || r.writes != w.store.Writes() || r.zone.String() != clock.Now().Location().String()
}

func (w *Watch[T]) pieces() []refresh.Piece {
	piece := refresh.Piece{Name: "the " + w.noun + "s", Life: refresh.Usual, Renew: w.renew}
	if held := w.held(); !w.isOutdated(held) {
		piece.ReadAt = held.ReadAt
	}
	return []refresh.Piece{piece}
}

func (w *Watch[T]) describe() string {
	held := w.held()
	if held.ReadAt.IsZero() {
		return ""
	}
	return list.Count(len(held.Items), w.noun)
}

// IsLarge reports that asking EventKit for everything would keep a call waiting.
func (w *Watch[T]) IsLarge() bool { return len(w.held().Items) >= ManyItems }

// Current gives the reading. That of a small store is made anew.
func (w *Watch[T]) Current(ctx context.Context) (Reading[T], []tool.Gap, error) {
	if !w.IsLarge() {
		ctx = refresh.With(ctx, refresh.Demands{Fresh: true})
	}
	gaps, err := worker.LagsAsGaps(w.Keeper.Ensure(ctx, w.pieces))
	return w.held(), gaps, err
}

// windowDays is a little more than the year, back and ahead, that the cross-app tools look at.
const windowDays = 370

func (w *Watch[T]) renew(ctx context.Context) error {
	if err := w.turn.Take(ctx); err != nil {
		return err
	}
	defer w.turn.Release()
	before := w.held()
	now := clock.Now()
	after := Reading[T]{
		Window: dates.Range{Since: dates.DayStart(now, -windowDays), Until: dates.DayStart(now, windowDays)},
		ReadAt: now, zone: now.Location(), writes: w.store.Writes(), fullyReadAt: now,
	}
	query := WatchQuery{Range: [2]int64{after.Window.Since.Unix(), after.Window.Until.Unix()}}
	byStamp := map[string]Held[T]{}
	// A stamp can miss a change, such as an attendee's answer, so it is not relied on for long.
	trustsStamps := !w.isOutdated(before) && clock.Recent(before.fullyReadAt, refresh.Long) && !refresh.DemandsOf(ctx).Fresh
	if trustsStamps {
		after.fullyReadAt = before.fullyReadAt
		for _, held := range before.Items {
			if held.Stamp != "" && len(held.Item.UnreadableParts()) == 0 {
				byStamp[held.Stamp] = held
				query.Known = append(query.Known, held.Stamp)
			}
		}
	}
	listing, err := w.script.Run(ctx, w.store.App, query)
	if err != nil {
		return err
	}
	after.Calendars = listing.Calendars
	after.Items = listing.Described
	for _, stamp := range listing.Kept {
		after.Items = append(after.Items, byStamp[stamp])
	}
	return w.replace(ctx, before, after)
}

// replace needs the turn, without which nobody changes the writes.
func (w *Watch[T]) replace(ctx context.Context, before, after Reading[T]) (err error) {
	var found comparison[T]
	if !before.ReadAt.IsZero() {
		found = compare(before, after, w.writes)
	}
	if len(found.others) > 0 && w.refine != nil {
		if found.others, err = w.refine(ctx, before, after, found.others); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, write := range w.writes {
		if before.ReadAt.IsZero() && write.Found != nil {
			w.overwritten = append(w.overwritten, *write.Found)
		}
	}
	w.writes = nil
	w.reading = after
	w.log.add(append(found.own, found.others...), after)
	return nil
}
