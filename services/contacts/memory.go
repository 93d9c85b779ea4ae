package contacts

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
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

	mu   sync.Mutex
	book addressBook
	// readAt is when the book was last checked, and fullyReadAt when all of it was last read.
	readAt      time.Time
	fullyReadAt time.Time
	// closed says that the last check found Contacts closed.
	closed bool
	// firstReadStarted says that a first reading was started.
	firstReadStarted bool
}

func newMemory(contacts *osa.App) *memory {
	m := &memory{contacts: contacts}
	m.keeper = refresh.NewKeeper(refresh.Source{Pieces: m.pieces, Describe: m.describe})
	return m
}

func (m *memory) pieces() []refresh.Piece {
	m.mu.Lock()
	defer m.mu.Unlock()
	return []refresh.Piece{{Name: "the cards", ReadAt: m.readAt, Life: refresh.Usual, Renew: m.renew}}
}

func (m *memory) describe() string {
	book, readAt := m.held()
	if readAt.IsZero() {
		return ""
	}
	return fmt.Sprintf("%d cards", len(book.cards))
}

func (m *memory) held() (addressBook, time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.book, m.readAt
}

// current gives the book and its age. Opening Contacts takes seconds, so a call that has a book
// to answer from leaves that to the background.
func (m *memory) current(ctx context.Context) (addressBook, time.Time, error) {
	demands := refresh.DemandsOf(ctx)
	m.mu.Lock()
	canDoWithout := demands.Background && !demands.Fresh && !m.readAt.IsZero()
	closed := m.closed
	m.mu.Unlock()

	var lags []refresh.Lag
	switch {
	case !canDoWithout:
		lags = m.keeper.Ensure(ctx, m.pieces)
	case !closed:
		lags = m.keeper.Ensure(osa.InBackground(ctx), m.pieces)
		closed = slices.ContainsFunc(lags, func(lag refresh.Lag) bool { return fault.Is(lag.Err, fault.AppNotRunning) })
	}
	if canDoWithout && closed {
		m.keeper.Behind(m.pieces)
		lags = nil
	}
	if canDoWithout && len(lags) > 0 && fault.Is(lags[0].Err, fault.PermissionNeeded) {
		// Only a script that was asked for can tell whether the permission stands.
		lags = m.keeper.Ensure(ctx, m.pieces)
	}
	staleGaps, err := worker.LagsAsGaps(lags)
	if err != nil {
		return addressBook{}, time.Time{}, err
	}
	book, readAt := m.held()
	book.staleGaps = staleGaps
	return book, readAt, nil
}

func (m *memory) renew(ctx context.Context) error {
	began := clock.Now()
	m.mu.Lock()
	old := m.book
	life := wholeLife
	if len(old.failed) > 0 {
		life = refresh.Long
	}
	wantsWhole := !clock.Recent(m.fullyReadAt, life)
	m.mu.Unlock()

	var err error
	if wantsWhole {
		err = m.readWhole(ctx, cardsQuery{Want: "all", MayOpen: true}, began)
	} else {
		err = m.readChanged(ctx, old, began)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = fault.Is(err, fault.AppNotRunning)
	return err
}

func (m *memory) readWhole(ctx context.Context, asked cardsQuery, began time.Time) error {
	m.setFirstReadStarted(true)
	read, err := cardsScript.Run(ctx, m.contacts, asked)
	if err != nil {
		m.setFirstReadStarted(false)
		return err
	}
	return m.keepWhole(read, began)
}

// setFirstReadStarted notes that a first reading was started, or has failed. It gives the former value.
func (m *memory) setFirstReadStarted(begun bool) (was bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	was = m.firstReadStarted
	m.firstReadStarted = begun || !m.readAt.IsZero()
	return was
}

func (m *memory) keepWhole(read cardsAnswer, began time.Time) error {
	cards, err := read.Cards.cards()
	if err != nil {
		return err
	}
	book := bookOf(cards, read.Groups, read.Cards.Failed)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.book = book
	m.readAt = began
	m.fullyReadAt = began
	return nil
}

// readChanged reads the cards whose dates differ, or all if that is quicker.
func (m *memory) readChanged(ctx context.Context, old addressBook, began time.Time) error {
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
		return m.readWhole(ctx, listed.next("all", nil), began)
	}
	read, err := cardsScript.Run(ctx, m.contacts, listed.next("some", changedIDs))
	if err != nil {
		return err
	}
	changed, err := read.Cards.cards()
	if err != nil || len(read.Cards.Failed) > 0 {
		return m.readWhole(ctx, cardsQuery{Want: "all", MayOpen: true}, began)
	}
	m.keep(bookOf(append(kept, changed...), read.Groups, old.failed), began)
	return nil
}

func (m *memory) keep(book addressBook, readAt time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.book = book
	m.readAt = readAt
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
	others := slices.DeleteFunc(slices.Clone(m.book.cards), func(c card) bool { return c.ID == id })
	m.book = bookOf(append(others, read.book.cards...), read.groups, m.book.failed)
}
