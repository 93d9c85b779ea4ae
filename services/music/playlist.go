package music

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"kairos/shared/api/change"
	"kairos/shared/api/music"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type playlistArgs struct {
	Action  string   `json:"action" is:"required" enum:"create,add,remove,rename"`
	Name    string   `json:"name" is:"required" help:"The playlist's name or id"`
	Tracks  []string `json:"tracks" max:"500" help:"Ids or names, in order"`
	NewName string   `json:"new_name"`
	openArg
}

func (s service) playlistTool() worker.Tool {
	return worker.Write[result.PlaylistWrite](tool.Def{
		Name: "music_playlist", Title: "Make or change a playlist", Effect: tool.Changes, Keyed: true, MayPreview: true, MakesTestItem: true,
		Actions:     []access.Action{access.Create, access.Edit},
		Description: "Create a playlist of library tracks, add to one, remove from one or rename it. The last two preview first. Songs stay in the library.",
		Example:     `{"action":"create","name":"Favourites","tracks":["ID"]}`,
	}, func(ctx context.Context, call worker.Call, args playlistArgs) (change.Intent, error) {
		intent, err := s.planPlaylist(ctx, args)
		return intent, asWriteError(err)
	})
}

func (args playlistArgs) check() error {
	renames := args.Action == "rename"
	switch {
	case renames != (args.NewName != ""), renames && len(args.Tracks) > 0:
		return fault.New(fault.InvalidInput, "rename takes new_name, and the other actions take tracks.")
	case len(args.Tracks) == 0 && (args.Action == "add" || args.Action == "remove"):
		return fault.New(fault.InvalidInput, "%s needs tracks.", fault.Term(args.Action)).WithFix("Take ids from music_search or music_playlists.")
	case strings.ContainsFunc(args.Name+args.NewName, unicode.IsControl):
		return fault.New(fault.InvalidInput, "A playlist's name must be one line of text.")
	}
	return nil
}

func (s service) planPlaylist(ctx context.Context, args playlistArgs) (change.Intent, error) {
	if err := args.check(); err != nil {
		return change.Intent{}, err
	}
	c, entries, err := s.startChange(ctx, args)
	if err != nil {
		return change.Intent{}, err
	}
	var all library
	if len(args.Tracks) > 0 {
		if all, _, err = s.memory.current(ctx, false); err != nil {
			return change.Intent{}, err
		}
	}
	if args.Action == "remove" {
		return s.planRemoval(c, args.Tracks, entries, all)
	}
	added, err := tracksNamed(args.Tracks, all.tracks, "the library")
	if err != nil {
		return change.Intent{}, withGaps(err, all.gaps)
	}
	fresh := list.Without(idsOf(added), c.Want.Tracks)
	c.Want.Tracks = append(c.Want.Tracks, fresh...)
	c.AlreadyThere = len(added) - len(fresh)
	intent := s.plan(c, added)
	intent.Preview = args.Action == "rename"
	if c.Want.same(c.Before) {
		intent.Unchanged = rawjson.Of(c.outcome(c.Before).Result)
	}
	return intent, nil
}

// startChange gives the change as far as the playlist's name, and the tracks that it holds now.
func (s service) startChange(ctx context.Context, args playlistArgs) (playlistChange, []music.Track, error) {
	listed, err := s.listPlaylists(ctx, question{Open: args.OpenIfClosed})
	if err != nil {
		return playlistChange{}, nil, err
	}
	if args.Action == "create" {
		return playlistChange{Want: &contents{Name: args.Name}}, nil, listed.checkFree(args.Name, "")
	}
	before, entries, err := s.editablePlaylist(ctx, listed, args.Name)
	if err != nil {
		return playlistChange{}, nil, err
	}
	if args.Action == "rename" {
		err = listed.checkFree(args.NewName, before.ID)
	}
	want := &contents{ID: before.ID, Name: cmp.Or(args.NewName, before.Name), Tracks: slices.Clone(before.Tracks)}
	return playlistChange{Before: before, Want: want}, entries, err
}

func (a answer) checkFree(name, ownID string) error {
	for _, p := range a.Playlists {
		if p.ID != ownID && fold.Text(p.Name) == fold.Text(name) {
			return fault.New(fault.Conflict, "There is a playlist %s already.", safetext.Quote(p.Name)).WithFix("Add to that one, or choose another name.")
		}
	}
	return nil
}

func (s service) editablePlaylist(ctx context.Context, listed answer, name string) (*contents, []music.Track, error) {
	p, err := listed.playlistNamed(name)
	if err != nil {
		return nil, nil, err
	}
	if p.Kind != "playlist" {
		return nil, nil, fault.New(fault.Unsupported, "%s is of the kind %s, and only ordinary playlists can be changed.", safetext.Quote(p.Name), p.Kind).
			WithFix("Create a playlist, or change this one in Music. kairos_open shows it there.")
	}
	return s.readContents(ctx, p)
}

// mostReordered bounds the tracks that an undo adds anew to restore the order. Scripts cannot move a track.
const mostReordered = 300

func (s service) planRemoval(c playlistChange, named []string, entries []music.Track, all library) (change.Intent, error) {
	removed, err := tracksNamed(named, entries, "the playlist")
	if err != nil {
		return change.Intent{}, err
	}
	c.Want.Tracks = list.Without(c.Before.Tracks, idsOf(removed))
	inLibrary := idsOf(all.tracks)
	restored := c.Want.editTo(*c.Before).Append
	c.ReturnsLast = len(restored) > mostReordered || len(list.Without(restored, inLibrary)) > 0
	intent := s.plan(c, removed)
	intent.Preview = true
	switch {
	case len(list.Without(idsOf(removed), inLibrary)) > 0:
		intent.NoUndo = "A song that is not in the library cannot be added again by script."
	case c.ReturnsLast:
		intent.Warnings = []string{"Undo brings the tracks back at the end of the playlist."}
	}
	return intent, nil
}

// plan describes a change. known holds tracks by which it can name those that come or go.
func (s service) plan(c playlistChange, known []music.Track) change.Intent {
	from := cmp.Or(c.Before, &contents{})
	to := cmp.Or(c.Want, &contents{})
	added := list.Without(to.Tracks, from.Tracks)
	removed := list.Without(from.Tracks, to.Tracks)
	name := cmp.Or(from.Name, to.Name)
	// Rights hold for all of Music. The name confines the self-test to its own playlist.
	need := access.Need{Action: access.Edit, Collection: access.Collection{Name: name}}
	intent := change.Intent{Outline: change.Outline{Action: "update"}, State: rawjson.Hash(c.Before)}
	title := "the playlist " + safetext.Quote(name)
	switch {
	case c.Before == nil:
		need.Action = access.Create
		intent.Action = "create"
		intent.Summary = "Create " + title + " with " + list.Count(len(added), "track")
	case c.Want == nil:
		// Only Kairos' own unchanged creation goes, so it does not count as a removal.
		intent.Action = "delete"
		intent.Summary = "Remove " + title + "; its songs stay in the library"
	case from.Name != to.Name:
		intent.Summary = "Rename " + title + " to " + safetext.Quote(to.Name)
	case len(removed) > 0:
		intent.Summary = "Take " + list.Count(len(removed), "track") + " out of " + title + "; the library keeps its songs"
	default:
		intent.Summary = "Add " + list.Count(len(added), "track") + " to " + title
	}
	intent.Needs = []access.Need{need}
	if c.Before != nil {
		intent.Items = []string{c.Before.ID}
	}
	if from.Name != to.Name {
		intent.Changes = append(intent.Changes, change.Field{Field: "name", From: from.Name, To: to.Name})
	}
	if len(added)+len(removed) > 0 {
		intent.Changes = append(intent.Changes, change.Field{Field: "tracks", From: describeTracks(removed, known), To: describeTracks(added, known)})
	}
	return s.writePlaylist().Plan(intent, c)
}

func describeTracks(ids []string, known []music.Track) string {
	var shown []string
	for _, id := range ids {
		if at := slices.IndexFunc(known, func(t music.Track) bool { return t.ID == id }); at >= 0 {
			id = describeTrack(known[at])
		}
		shown = append(shown, id)
	}
	return strings.Join(shown, ", ")
}

func (s service) undoPlaylist(ctx context.Context, _ worker.Call, done worker.Done[playlistChange, *contents]) (change.Intent, error) {
	present, err := s.readPlaylist(ctx, done.After.ID, 0)
	if err != nil {
		return change.Intent{}, err
	}
	c := playlistChange{Before: present, Want: done.Data.Before}
	switch {
	case c.Before.same(done.Data.Before):
		return change.Intent{}, fault.New(fault.Conflict, "The playlist is as it was before: iCloud or someone else has taken the change back.").WithFix("There is nothing to undo.")
	case !c.Before.same(done.After):
		return change.Intent{}, errChangedSince
	case done.Data.ReturnsLast:
		c.Want.Tracks = slices.Concat(c.Before.Tracks, list.Without(c.Want.Tracks, c.Before.Tracks))
	}
	all, _, err := s.memory.current(ctx, false)
	return s.plan(c, all.tracks), err
}
