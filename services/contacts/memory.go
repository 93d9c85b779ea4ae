package contacts

import (
	"context"
	"slices"
	"sync"
	"time"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/text/rank"
	"kairos/shared/worker"
)

const (
	// wholeLife bounds what a change can cost that leaves a card's modification date alone.
	wholeLife = 24 * time.Hour
	// cardsPerEvent is how many rows of a column cost as much as one card's property.
	cardsPerEvent = 150
)

// memory holds the address book, and renews it by the cards' modification dates.
type memory struct {
	contacts *osa.App
	keeper   *refresh.Keeper
	words    rank.Index

	mu   sync.Mutex
	book addressBook
	// readAt is when the book was last checked, fullyReadAt when all of it was last read, and groupsReadAt its groups.
	readAt, fullyReadAt, groupsReadAt time.Time
	// closed says that the last check found Contacts closed.
	closed bool
}

func newMemory(contacts *osa.App) *memory {
	m := &memory{contacts: contacts}
	m.keeper = refresh.NewKeeper(refresh.Source{Pieces: m.pieces, Describe: m.describe, Count: contacts.Counter("people")})
	return m
}

func (m *memory) pieces() []refresh.Piece {
	m.mu.Lock()
	defer m.mu.Unlock()
	whole := refresh.Piece{Name: "the cards", ReadAt: m.fullyReadAt, Life: wholeLife, Renew: m.noticingClosed(m.readAll)}
	if m.readAt.IsZero() {
		return []refresh.Piece{whole}
	}
	whole.Name = "all cards"
	if len(m.book.failed) > 0 {
		whole.Life = refresh.Long
	}
	return []refresh.Piece{whole, {Name: "the cards", ReadAt: m.readAt, Life: refresh.Usual, Renew: m.noticingClosed(m.readChanged)}}
}

func (m *memory) describe() string {
	book, readAt := m.held()
	if readAt.IsZero() {
		return ""
	}
	return list.Count(len(book.cards), "card")
}

func (m *memory) held() (addressBook, time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.book, m.readAt
}

// current gives the book and its age. Opening Contacts takes seconds, so a call whose book is
// younger than oldest leaves that to the background.
func (m *memory) current(ctx context.Context, oldest time.Duration) (addressBook, time.Time, error) {
	demands := refresh.DemandsOf(ctx)
	m.mu.Lock()
	canDoWithout := demands.Background && !demands.Fresh && clock.Recent(m.readAt, oldest)
	closed := m.closed
	lacksNothing := len(m.book.failed) == 0
	m.mu.Unlock()
	needed := m.pieces
	if lacksNothing && (demands.Background || demands.Fresh) {
		// No call waits for the daily reading of all cards, where the background can do it.
		needed = func() []refresh.Piece { all := m.pieces(); return all[len(all)-1:] }
	}

	var lags []refresh.Lag
	switch {
	case !canDoWithout:
		lags = m.keeper.Ensure(refresh.With(ctx, refresh.Demands{Fresh: demands.Fresh}), needed)
		if demands.Background {
			m.keeper.Behind(m.pieces)
		}
	case !closed:
		lags = m.keeper.Ensure(osa.InBackground(ctx), needed)
		closed = slices.ContainsFunc(lags, func(lag refresh.Lag) bool { return fault.Is(lag.Err, fault.AppNotRunning) })
	}
	if canDoWithout && closed {
		m.keeper.BehindOpening(m.pieces)
		lags = nil
	}
	if canDoWithout && len(lags) > 0 && fault.Is(lags[0].Err, fault.PermissionNeeded) {
		// Only a script that was asked for can tell whether the permission stands.
		lags = m.keeper.Ensure(ctx, needed)
	}
	staleGaps, err := worker.LagsAsGaps(lags)
	if err != nil {
		return addressBook{}, time.Time{}, err
	}
	book, readAt := m.held()
	book.staleGaps = staleGaps
	return book, readAt, nil
}

// withPresentGroups is for a connection with limits, since a card's groups decide what it may see.
func (m *memory) withPresentGroups(ctx context.Context, book addressBook) (addressBook, error) {
	began := clock.Now()
	m.mu.Lock()
	arePresent := clock.Recent(m.groupsReadAt, refresh.Brief)
	m.mu.Unlock()
	if arePresent {
		return book, nil
	}
	read, err := cardsScript.Run(ctx, m.contacts, cardsQuery{Want: "groups", MayOpen: true})
	if err != nil {
		return addressBook{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.book = bookOf(slices.Clone(m.book.cards), read.Groups, m.book.failed)
	m.groupsReadAt = began
	present := m.book
	present.staleGaps = book.staleGaps
	return present, nil
}

func (m *memory) noticingClosed(read func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		err := read(ctx)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.closed = fault.Is(err, fault.AppNotRunning)
		return err
	}
}

func (m *memory) readAll(ctx context.Context) error {
	return m.readWhole(ctx, cardsQuery{Want: "all", MayOpen: true}, clock.Now())
}

func (m *memory) readWhole(ctx context.Context, asked cardsQuery, began time.Time) error {
	read, err := cardsScript.Run(ctx, m.contacts, asked)
	if err != nil {
		return err
	}
	cards, err := read.Cards.cards()
	if err != nil {
		return err
	}
	m.keep(bookOf(cards, read.Groups, read.Cards.Failed), began)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fullyReadAt = began
	return nil
}

// readChanged reads the cards whose dates differ, or all if that is quicker.
func (m *memory) readChanged(ctx context.Context) error {
	began := clock.Now()
	old, _ := m.held()
	listed, err := cardsScript.Run(ctx, m.contacts, cardsQuery{Want: "stamps", Known: checksumOf(old.cards), MayOpen: true})
	if err != nil {
		return err
	}
	if listed.Unchanged {
		m.keep(bookOf(slices.Clone(old.cards), listed.Groups, old.failed), began)
		return nil
	}
	kept, changedIDs, isCertain := old.compare(listed.Cards)
	if !isCertain || len(changedIDs) > len(listed.Cards.IDs)/cardsPerEvent {
		return m.readWhole(ctx, cardsQuery{Want: "all", MayOpen: true}, began)
	}
	read, err := cardsScript.Run(ctx, m.contacts, cardsQuery{Want: "some", IDs: changedIDs, MayOpen: true})
	if err != nil {
		return err
	}
	changed, err := read.Cards.cards()
	if err != nil || len(read.Cards.Failed) > 0 {
		return m.readAll(ctx)
	}
	m.keep(bookOf(append(kept, changed...), read.Groups, old.failed), began)
	return nil
}

func (m *memory) keep(book addressBook, readAt time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.book = book
	m.readAt = readAt
	m.groupsReadAt = readAt
}

// compare sorts a listing of ids and stamps into the cards that stand, and the ids to read.
func (b addressBook) compare(listed columns) (kept []card, changedIDs []string, isCertain bool) {
	if len(listed.Failed) > 0 || len(listed.Stamps) != len(listed.IDs) {
		return nil, nil, false
	}
	rowOf := make(map[string]int, len(b.cards))
	for row, c := range b.cards {
		rowOf[c.ID] = row
	}
	for i, id := range listed.IDs {
		row, known := rowOf[id]
		if known && listed.Stamps[i] != 0 && b.cards[row].stamp == listed.Stamps[i] {
			kept = append(kept, b.cards[row])
		} else {
			changedIDs = append(changedIDs, id)
		}
	}
	return kept, changedIDs, true
}

// replace puts a card that was just written into the book, or takes a removed one out.
func (m *memory) replace(id string, read cardReading) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.readAt.IsZero() {
		return
	}
	others := list.Drop(m.book.cards, func(c card) bool { return c.ID == id })
	m.book = bookOf(append(others, read.book.cards...), read.groups, m.book.failed)
}
