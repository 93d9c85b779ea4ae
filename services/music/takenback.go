package music

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"kairos/shared/dates"
	"kairos/shared/list"
	"kairos/shared/text/safetext"
)

// iCloud can take a change back minutes after it was read back, so the last ones are looked at again.
const (
	watchTime   = time.Hour
	mostWatched = 5
)

type recentChange struct {
	before, after *contents
	at            time.Time
}

func (r recentChange) playlist() *contents { return cmp.Or(r.after, r.before) }

// isTakenBack also holds for a new playlist that has lost its tracks.
func (r recentChange) isTakenBack(now *contents) bool {
	wasEmptied := r.before == nil && now != nil && len(now.Tracks) == 0 && len(r.after.Tracks) > 0
	return now.same(r.before) || wasEmptied
}

// recentChanges holds the last change to each playlist.
type recentChanges struct {
	mu  sync.Mutex
	all []recentChange
}

func (r *recentChanges) note(before, after *contents, at time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	made := recentChange{before, after, at}
	others := slices.DeleteFunc(r.all, func(old recentChange) bool { return old.playlist().ID == made.playlist().ID })
	r.all = append(others[max(0, len(others)+1-mostWatched):], made)
}

func (r *recentChanges) since(start time.Time) []recentChange {
	r.mu.Lock()
	defer r.mu.Unlock()
	return list.Drop(r.all, func(old recentChange) bool { return old.at.Before(start) })
}

func (s service) takenBack(ctx context.Context, now time.Time) (notes []string) {
	for _, made := range s.recent.since(now.Add(-watchTime)) {
		present, err := s.readPlaylist(ctx, made.playlist().ID, 0)
		if err == nil && made.isTakenBack(present) {
			notes = append(notes, fmt.Sprintf("Kairos' change to %s of %s is gone: iCloud or someone else took it back.",
				safetext.Quote(made.playlist().Name), dates.Time(made.at)))
		}
	}
	return notes
}
