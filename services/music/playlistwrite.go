package music

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/music"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// contents is a playlist with the ids of its tracks, in order.
type contents struct {
	ID     string   `json:"id,omitempty"`
	Name   string   `json:"name"`
	Tracks []string `json:"tracks,omitempty"`
}

// same takes nil for a playlist that does not exist.
func (c *contents) same(other *contents) bool {
	if c == nil || other == nil {
		return c == other
	}
	return c.Name == other.Name && slices.Equal(c.Tracks, other.Tracks)
}

// playlistChange creates or changes a playlist, or removes one that Kairos created.
type playlistChange struct {
	// Before is nil for a creation, and Want for its undo.
	Before       *contents `json:"before,omitempty"`
	Want         *contents `json:"want,omitempty"`
	AlreadyThere int       `json:"already_there,omitempty"`
	// ReturnsLast says that an undo cannot restore the order.
	ReturnsLast bool `json:"returns_last,omitempty"`
	// Started is set just before creating, when no playlist has the name.
	Started bool `json:"started,omitempty"`
	// FirstLook is when settling first found the change partly made.
	FirstLook time.Time `json:"first_look,omitzero"`
}

// playlistEdit is what playlist.js does. Without an ID it creates.
type playlistEdit struct {
	ID     string   `json:"id,omitempty"`
	Was    contents `json:"was"`
	Name   string   `json:"name,omitempty"`
	Delete bool     `json:"delete,omitempty"`
	Append []string `json:"append,omitempty"`
	// Remove holds rows of Was, the last first.
	Remove []int          `json:"remove,omitempty"`
	Rows   map[string]int `json:"rows,omitempty"`
}

// editTo keeps the rows that are in the wanted order already, removes the others, and appends the rest.
func (c contents) editTo(want contents) playlistEdit {
	edit := playlistEdit{ID: c.ID, Was: c, Name: want.Name, Append: want.Tracks}
	for row, id := range c.Tracks {
		if len(edit.Append) > 0 && edit.Append[0] == id {
			edit.Append = edit.Append[1:]
		} else {
			edit.Remove = append(edit.Remove, row)
		}
	}
	slices.Reverse(edit.Remove)
	return edit
}

var playlistScript = osa.Write[playlistEdit, struct{}]("playlist", osa.Columns, osa.From(&scripts, "find", "playlist"))

type playlistOutcome = worker.Outcome[*contents]

func (s service) writePlaylist() worker.Operation[playlistChange, *contents] {
	return worker.Operation[playlistChange, *contents]{Name: "playlist", Apply: s.applyPlaylist, Settle: s.settlePlaylist, Undo: s.undoPlaylist}
}

var (
	errChangedSince = fault.New(fault.Conflict, "The playlist was changed or deleted since.").WithFix("Change it in Music. kairos_open shows it there.")
	errUnreadable   = fault.New(fault.Unavailable, "Music failed to give all of its playlists, or of this one's tracks.").
			WithFix("Try again, or make the change in Music. kairos_open shows the playlist there.")
)

// listPlaylists is for a guard, which cannot do with a part.
func (s service) listPlaylists(ctx context.Context, q question) (answer, error) {
	q.Want = "playlists"
	listed, err := s.ask(ctx, q)
	if err == nil && listed.gaps("playlists") != nil {
		err = errUnreadable
	}
	return listed, err
}

func (s service) readContents(ctx context.Context, p result.Playlist) (*contents, []music.Track, error) {
	read, err := s.ask(ctx, question{Want: "entries", Playlist: p.ID})
	if err == nil && read.Unread > 0 {
		err = errUnreadable
	}
	return &contents{p.ID, p.Name, idsOf(read.Tracks)}, read.Tracks, err
}

// readPlaylist first waits so many seconds. It gives nil if there is no such playlist.
func (s service) readPlaylist(ctx context.Context, id string, wait float64) (*contents, error) {
	return s.readFirst(ctx, wait, func(p result.Playlist) bool { return p.ID == id })
}

func (s service) readFirst(ctx context.Context, wait float64, isWanted func(result.Playlist) bool) (*contents, error) {
	listed, err := s.listPlaylists(ctx, question{Wait: wait})
	at := slices.IndexFunc(listed.Playlists, isWanted)
	if err != nil || at < 0 {
		return nil, err
	}
	found, _, err := s.readContents(ctx, listed.Playlists[at])
	return found, err
}

// readBack finds a new playlist by its name.
func (s service) readBack(ctx context.Context, run worker.Run[playlistChange], wait float64) (*contents, error) {
	c := run.Data
	if c.Before != nil {
		return s.readPlaylist(ctx, c.Before.ID, wait)
	}
	return s.readFirst(ctx, wait, func(p result.Playlist) bool {
		return c.Started && p.Kind == "playlist" && p.Name == c.Want.Name && !slices.Contains(run.CreatedByOtherChanges, p.ID)
	})
}

// syncTime is how many seconds iCloud is given to take a change back before it is read back.
const syncTime = 3

func (s service) applyPlaylist(ctx context.Context, run worker.Run[playlistChange]) (playlistOutcome, error) {
	c := &run.Data
	if c.Before == nil {
		listed, err := s.listPlaylists(ctx, question{})
		if err != nil {
			return playlistOutcome{}, err
		}
		if err := listed.checkFree(c.Want.Name, ""); err != nil {
			return playlistOutcome{}, err
		}
		c.Started = true
		if err := run.Checkpoint(ctx, *c); err != nil {
			return playlistOutcome{}, err
		}
	}
	now := c.Before
	const tries = 2
	for try := 0; try < tries && !now.same(c.Want) && c.explains(now); try++ {
		if err := s.edit(ctx, now, c.Want); err != nil {
			return playlistOutcome{}, err
		}
		var err error
		if now, err = s.readBack(ctx, run, syncTime); err != nil {
			return playlistOutcome{}, err
		}
	}
	switch {
	case now.same(c.Before):
		return playlistOutcome{}, fault.New(fault.NotApplied, "Music did not keep the change, in two tries. iCloud may have taken it back.").
			WithFix("Try again later, or make the change in Music. kairos_open shows the playlist there.")
	case !c.explains(now):
		return playlistOutcome{}, fault.New(fault.OutcomeUnknown, "The playlist holds something else than was asked.")
	}
	s.recent.note(c.Before, now, run.Now)
	return c.outcome(now), nil
}

func (s service) edit(ctx context.Context, from, to *contents) error {
	from = cmp.Or(from, &contents{})
	edit := playlistEdit{ID: from.ID, Was: *from, Delete: true}
	if to != nil {
		edit = from.editTo(*to)
		edit.Rows = s.memory.rowsOf(edit.Append...)
	}
	_, err := playlistScript.Run(ctx, s.music, edit)
	return err
}

// explains reports that the playlist can have come to this by the change alone, made wholly, partly or not at all.
func (c playlistChange) explains(now *contents) bool {
	if now.same(c.Before) || now.same(c.Want) {
		return true
	}
	if now == nil || c.Want == nil {
		return false
	}
	before := cmp.Or(c.Before, &contents{})
	foreign := list.Without(now.Tracks, slices.Concat(before.Tracks, c.Want.Tracks))
	lost := list.Without(list.Without(before.Tracks, now.Tracks), list.Without(before.Tracks, c.Want.Tracks))
	return len(foreign)+len(lost) == 0 && (now.Name == before.Name || now.Name == c.Want.Name)
}

func (s service) settlePlaylist(ctx context.Context, run worker.Run[playlistChange]) (change.Verdict, playlistOutcome, error) {
	c := &run.Data
	now, err := s.readBack(ctx, run, 0)
	switch {
	case err != nil:
		return "", playlistOutcome{}, err
	case now.same(c.Before):
		return change.NotLanded, playlistOutcome{}, nil
	case !c.explains(now):
		return change.Unclear, playlistOutcome{}, nil
	case !now.same(c.Want):
		if err := worker.AwaitLateWrite(&c.FirstLook, run.Now, func() error { return run.Checkpoint(ctx, *c) }); err != nil {
			return "", playlistOutcome{}, err
		}
	}
	s.recent.note(c.Before, now, run.Now)
	return change.Landed, c.outcome(now), nil
}

func (c playlistChange) outcome(now *contents) playlistOutcome {
	before := cmp.Or(c.Before, &contents{})
	shown := cmp.Or(now, before)
	written := result.PlaylistWrite{Playlist: result.Playlist{ID: shown.ID, Name: shown.Name, Kind: "playlist"}, Deleted: now == nil, AlreadyThere: c.AlreadyThere}
	done := playlistOutcome{After: now}
	if now != nil {
		written.Total = len(now.Tracks)
		written.Added = max(0, len(now.Tracks)-len(before.Tracks))
		written.Removed = max(0, len(before.Tracks)-len(now.Tracks))
	}
	if !now.same(c.Want) {
		what := "a part of the change"
		if missing := list.Without(c.Want.Tracks, shown.Tracks); len(missing) > 0 {
			what = list.Count(len(missing), "track")
		}
		written.Incomplete = []tool.Gap{{What: what, Why: "Music did not keep that, or iCloud took it back. music_playlists shows the playlist as it is."}}
	}
	if c.Before == nil {
		done.Created = []string{shown.ID}
	}
	done.Result = written
	return done
}
