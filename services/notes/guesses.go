package notes

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
)

// guesses rations the titles that connections with a limit on Notes choose themselves.
//
// Shortcuts finds a note among all notes, so a guard has to refuse a title whose words a hidden
// title holds. Each such title is therefore a guess at hidden words. A connection has few, a hit
// ends them, and a hit is answered just as the end of the ration is.
type guesses struct{ mu sync.Mutex }

const (
	guessesPerDay = 20
	guessLife     = 24 * time.Hour
)

// ledger is kept in a file, so that a restart gives no new guesses. It holds no title.
type ledger struct {
	// Notes are the ids of those whose title such a connection chose.
	Notes   []string `json:"notes"`
	Guesses []guess  `json:"guesses"`
}

type guess struct {
	Connection string    `json:"connection"`
	Hash       string    `json:"hash"`
	At         time.Time `json:"at"`
	Hit        bool      `json:"hit,omitempty"`
}

var (
	errNoMoreGuesses = fault.New(fault.NotAllowed, "Shortcuts finds a note by its title among all notes, and this connection sees only some. "+
		"So it can use only a few titles of its own choosing in a day, and no more for now.").
		WithFix("Do this in Notes, use a connection that sees all of Notes, or try again in a day. kairos_open shows it there.")
	errNoLedger = fault.New(fault.Unavailable, "Kairos cannot keep count of the titles that this connection chose.").
			WithFix("Check that the disk has room, and that notes-guesses.json in Kairos' folder is whole.")
)

func ledgerPath() string { return paths.Current().Data("notes-guesses.json") }

func readLedger() (l ledger, err error) {
	data, err := os.ReadFile(ledgerPath())
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err != nil || json.Unmarshal(data, &l) != nil {
		return l, errNoLedger
	}
	return l, nil
}

func (l ledger) save() error {
	if renameio.WriteFile(ledgerPath(), rawjson.Of(l), 0o600) != nil {
		return errNoLedger
	}
	return nil
}

// mark records that such a connection chose the note's title.
func (g *guesses) mark(id string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	l, err := readLedger()
	if err != nil || slices.Contains(l.Notes, id) {
		return err
	}
	l.Notes = append(l.Notes, id)
	return l.save()
}

// isMarked is also true if that cannot be told.
func (*guesses) isMarked(id string) bool {
	l, err := readLedger()
	return err != nil || slices.Contains(l.Notes, id)
}

// try has check look at the title, if the connection may use it. One that has passed stays free for the day.
func (g *guesses) try(connection, title string, check func() (hit bool, err error)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	l, err := readLedger()
	if err != nil {
		return err
	}
	now := clock.Now()
	l.Guesses = slices.DeleteFunc(l.Guesses, func(old guess) bool { return now.Sub(old.At).Abs() >= guessLife })
	own := list.Keep(l.Guesses, func(old guess) bool { return old.Connection == connection })
	hash := rawjson.Hash(fold.Text(title))
	hasPassed := slices.ContainsFunc(own, func(old guess) bool { return old.Hash == hash && !old.Hit })
	hasEnded := len(own) >= guessesPerDay || slices.ContainsFunc(own, func(old guess) bool { return old.Hit })
	if hasEnded && !hasPassed {
		return errNoMoreGuesses
	}
	hit, err := check()
	if err != nil || (hasPassed && !hit) {
		return err
	}
	l.Guesses = append(l.Guesses, guess{connection, hash, now, hit})
	if err := l.save(); err != nil || !hit {
		return err
	}
	return errNoMoreGuesses
}
