package musiclog

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/music"
	"kairos/shared/storage/database"
)

// ledger is the tracks as the last snapshot left them.
type ledger struct {
	tracks map[string]*track
	// last is zero before the first snapshot.
	last time.Time
}

func loadLedger(tx *sql.Tx) (*ledger, error) {
	tracks, err := database.Rows(tx, func(rows *sql.Rows, t *track) error {
		return rows.Scan(&t.number, &t.id, &t.name, &t.artist, &t.album, &t.aliases, &t.seconds, &t.firstSeen, &t.gone, &t.count, &t.last, &t.peak, &t.lost)
	}, `SELECT * FROM tracks`)
	if err != nil {
		return nil, err
	}
	l := &ledger{tracks: make(map[string]*track, len(tracks))}
	for i, t := range tracks {
		l.tracks[t.id] = &tracks[i]
	}
	l.last, err = lastSnapshot(tx)
	return l, err
}

func lastSnapshot(tx *sql.Tx) (time.Time, error) {
	times, err := database.Column[int64](tx, `SELECT time FROM snapshots ORDER BY seq DESC LIMIT 1`)
	if len(times) == 0 {
		return time.Time{}, err
	}
	return time.Unix(times[0], 0), err
}

// missing lists the tracks that the library had and a whole read lacks.
func (l *ledger) missing(read []music.Track) (ids []string, had int) {
	present := make(map[string]bool, len(read))
	for _, t := range read {
		present[t.ID] = true
	}
	for id, t := range l.tracks {
		if !t.gone {
			had++
			if !present[id] {
				ids = append(ids, id)
			}
		}
	}
	return ids, had
}

// isAnotherLibrary reports a library that has next to nothing in common with the logged one.
func (l *ledger) isAnotherLibrary(read []music.Track) bool {
	fresh := 0
	for _, t := range read {
		if l.tracks[t.ID] == nil {
			fresh++
		}
	}
	return fresh >= 20 && fresh*10 > len(read)*9
}

// snapshot is one read of the library. Its tracks may be only those that changed.
type snapshot struct {
	at      time.Time
	tracks  []music.Track
	removed []string
	// baseline credits nothing to ids that are new.
	baseline bool
}

// record stores what changed, and returns the plays that it found.
func (l *ledger) record(tx *sql.Tx, s snapshot) (plays int, err error) {
	during, first := interval{l.last, s.at}, l.last.IsZero()
	if during.from.After(s.at) {
		during.from = s.at
	}
	var seq int64
	_, east := s.at.Zone()
	if err := tx.QueryRow(`INSERT INTO snapshots (time, east) VALUES (?, ?) RETURNING seq`, s.at.Unix(), east).Scan(&seq); err != nil {
		return 0, err
	}
	l.last = s.at
	for _, id := range s.removed {
		if t := l.tracks[id]; t != nil {
			t.gone = true
			if err := t.save(tx); err != nil {
				return 0, err
			}
		}
	}
	for _, now := range s.tracks {
		now.LastPlayed = min(now.LastPlayed, s.at.Unix())
		t := l.tracks[now.ID]
		var before track
		var got credit
		if t == nil {
			t = &track{number: len(l.tracks) + 1, id: now.ID, firstSeen: s.at.Unix(), count: now.Plays, last: now.LastPlayed}
			l.tracks[t.id] = t
			if !first && !s.baseline {
				l.inherit(t, now)
				got = creditForNew(now, during)
			}
			before.count = now.Plays - got.plays
		} else {
			before = *t
			// A new last-played date without a new count is not noted, since the count may follow.
			if now.Plays != t.count {
				got = t.advance(now, during)
			}
		}
		t.describe(now)
		if *t == before {
			continue
		}
		if err := t.save(tx); err != nil {
			return 0, err
		}
		if step := t.count - before.count; step != 0 {
			_, err := tx.Exec(`INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
				seq, t.number, t.count, step, got.time, during.dayOf(got.time), got.plays, got.uncertain, got.late)
			if err != nil {
				return 0, err
			}
			plays += got.plays
		}
	}
	return plays, nil
}

// inherit notes the count of a removed track with the same name and artist. iCloud may put that
// count back on the new one, which is then no listening.
func (l *ledger) inherit(t *track, now music.Track) {
	for _, old := range l.tracks {
		if old.name == now.Name && old.artist == now.Artist && old.gone && max(old.count, old.peak) > max(now.Plays, t.peak) {
			t.peak, t.last = max(old.count, old.peak), max(t.last, old.last)
			t.lost = t.peak
		}
	}
}

// describe takes over the track's present names, and keeps the earlier ones searchable.
func (t *track) describe(now music.Track) {
	if t.name != "" && (t.name != now.Name || t.artist != now.Artist || t.album != now.Album) {
		t.addAlias(t.name, t.artist, t.album)
	}
	t.name, t.artist, t.album, t.seconds, t.gone = now.Name, now.Artist, now.Album, int(now.Seconds), false
}

func (t *track) addAlias(names ...string) {
	if alias := strings.Join(names, " "); !slices.Contains(strings.Split(t.aliases, "\n"), alias) {
		t.aliases += alias + "\n"
	}
}

func (t *track) save(tx *sql.Tx) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.number, t.id, t.name, t.artist, t.album, t.aliases, t.seconds, t.firstSeen, t.gone, t.count, t.last, t.peak, t.lost)
	return err
}

// The names of facts.
const (
	factImported = "imported_snapshots"
	factDamaged  = "imported_damaged_lines"
	// factShrunk is the size of the last read, if it was rejected as too small.
	factShrunk = "rejected_size"
)

func fact(tx *sql.Tx, name string) (value int, err error) {
	err = tx.QueryRow(`SELECT coalesce(max(value), 0) FROM facts WHERE name = ?`, name).Scan(&value)
	return value, err
}

func setFact(tx *sql.Tx, name string, value int) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO facts VALUES (?, ?)`, name, value)
	return err
}
