package musiclog

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"kairos/shared/api/music"
)

// The files of Kairos 1.0.
type (
	oldSnapshot struct {
		V       int                  `json:"v"`
		T       time.Time            `json:"t"`
		Kind    string               `json:"kind"`
		Counts  map[string]int       `json:"counts"`
		Last    map[string]time.Time `json:"last"`
		Removed []string             `json:"removed"`
	}
	oldCatalog struct {
		Tracks map[string]oldTrack `json:"tracks"`
	}
	oldTrack struct {
		Name, Artist, Album string
		Seconds             float64 `json:"duration_s"`
		FirstSeen           string  `json:"first_seen"`
		Aliases             []oldTrack
	}
)

// importOld replays 1.0's snapshots under today's rules, into a log that has none yet.
// It only reads the files.
func importOld(tx *sql.Tx, folder string, zone *time.Location) error {
	if last, err := lastSnapshot(tx); err != nil || !last.IsZero() {
		return err
	}
	files := os.DirFS(folder)
	snapshots, damaged, err := readOldSnapshots(files)
	if err != nil || len(snapshots)+damaged == 0 {
		return err
	}
	var catalog oldCatalog
	data, err := fs.ReadFile(files, "catalog.json")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Without names the plays still count, and the next snapshot names the tracks.
	if err == nil && json.Unmarshal(data, &catalog) != nil {
		damaged++
	}
	l := &ledger{tracks: map[string]*track{}}
	for _, old := range snapshots {
		s := snapshot{at: old.T.In(zone), removed: old.Removed}
		if _, east := old.T.Zone(); east != 0 {
			s.at = old.T
		}
		for _, id := range slices.Sorted(maps.Keys(old.Counts)) {
			known := catalog.Tracks[id]
			now := music.Track{
				ID: id, Name: cmp.Or(known.Name, id), Artist: known.Artist, Album: known.Album, Seconds: known.Seconds,
				Plays: old.Counts[id], LastPlayed: max(0, old.Last[id].Unix()),
			}
			// 1.0 kept no date added, so a new id counts as just added; its plays must still fit.
			// One that the catalogue knew earlier stood on a damaged line.
			firstSeen, err := time.Parse(time.RFC3339, known.FirstSeen)
			knownEarlier := err == nil && !firstSeen.After(l.last)
			if l.tracks[id] == nil && !knownEarlier {
				now.Added = l.last.Unix() + 1
			}
			s.tracks = append(s.tracks, now)
		}
		if old.Kind == "baseline" {
			s.removed, _ = l.missing(s.tracks)
			s.baseline = l.isAnotherLibrary(s.tracks)
		}
		if _, err := l.record(tx, s); err != nil {
			return err
		}
	}
	for id, t := range l.tracks {
		for _, alias := range catalog.Tracks[id].Aliases {
			t.addAlias(alias.Name, alias.Artist, alias.Album)
			if err := t.save(tx); err != nil {
				return err
			}
		}
	}
	return errors.Join(setFact(tx, factImported, len(snapshots)), setFact(tx, factDamaged, damaged))
}

func (s oldSnapshot) isValid() bool {
	knownKind := s.Kind == "baseline" || s.Kind == "delta"
	return s.V == 1 && !s.T.IsZero() && knownKind
}

func readOldSnapshots(files fs.FS) (snapshots []oldSnapshot, damaged int, err error) {
	names, _ := fs.Glob(files, "snapshots-*.jsonl")
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, 0, err
		}
		for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
			var s oldSnapshot
			switch {
			case len(bytes.TrimSpace(line)) == 0:
			case json.Unmarshal(line, &s) != nil || !s.isValid():
				damaged++
			default:
				snapshots = append(snapshots, s)
			}
		}
	}
	slices.SortStableFunc(snapshots, func(a, b oldSnapshot) int { return a.T.Compare(b.T) })
	return snapshots, damaged, nil
}
