package music

import (
	"context"
	"fmt"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type controlArgs struct {
	Action   string `json:"action" enum:"play,pause,next,previous"`
	Track    string `json:"track" help:"To play: id or name"`
	Playlist string `json:"playlist" help:"To play: id or name"`
	Artist   string `json:"artist"`
	Album    string `json:"album"`
	Genre    string `json:"genre"`
	Volume   *int   `json:"volume" max:"100" is:"percent" help:"0 to 100"`
	openArg
}

func (s service) controlTool() worker.Tool {
	return worker.Write[result.NowPlaying](tool.Def{
		Name: "music_control", Title: "Control playback", Effect: tool.Changes, Keyed: true, Actions: []access.Action{access.Edit},
		Description: "Play, pause, skip or set Music's volume, at once.", Example: `{"action":"play","playlist":"Road trip"}`,
	}, func(ctx context.Context, call worker.Call, args controlArgs) (change.Intent, error) {
		intent, err := s.planControl(ctx, call, args)
		return intent, asWriteError(err)
	})
}

// command is one call of music_control. Track and Playlist are ids.
type command struct {
	Action   string         `json:"action,omitempty"`
	Track    string         `json:"track,omitempty"`
	Playlist string         `json:"playlist,omitempty"`
	Volume   *int           `json:"volume,omitempty"`
	Rows     map[string]int `json:"rows,omitempty"`
	Before   playerState    `json:"before"`
}

type playerState struct {
	State string `json:"state"`
	// Track is empty if there is none, or Music does not tell it.
	Track    string  `json:"track,omitempty"`
	Position float64 `json:"position,omitempty"`
	Volume   *int    `json:"volume,omitempty"`
}

func (a answer) playerState() playerState {
	state := playerState{State: a.State, Position: a.Position, Volume: a.Volume}
	if len(a.Tracks) > 0 {
		state.Track = a.Tracks[0].ID
	}
	return state
}

func (p playerState) isPlaying() bool { return p.State != "stopped" && p.State != "paused" }

// hasVolume allows for Music's rounding.
func (p playerState) hasVolume(volume *int) bool {
	return volume == nil || (p.Volume != nil && max(*p.Volume-*volume, *volume-*p.Volume) <= 1)
}

func (c command) skips() bool { return c.Action == "next" || c.Action == "previous" }

func (c command) changesTrack() bool { return c.skips() || c.Track != "" || c.Playlist != "" }

func (args *controlArgs) check() error {
	namesItem := args.Track+args.Playlist+args.Artist+args.Album+args.Genre != ""
	if namesItem && args.Action == "" {
		args.Action = "play"
	}
	switch {
	case args.Action == "" && args.Volume == nil:
		return fault.New(fault.InvalidInput, "music_control needs action or volume.")
	case namesItem && args.Action != "play", args.Track+args.Artist+args.Album+args.Genre != "" && args.Playlist != "":
		return fault.New(fault.InvalidInput, "Only play takes a track or a playlist, and only one of the two.")
	}
	return nil
}

func (s service) planControl(ctx context.Context, call worker.Call, args controlArgs) (change.Intent, error) {
	if err := args.check(); err != nil {
		return change.Intent{}, err
	}
	now, err := s.ask(ctx, question{Want: "now", Open: args.OpenIfClosed})
	if err != nil {
		return change.Intent{}, err
	}
	c := command{Action: args.Action, Volume: args.Volume, Before: now.playerState()}
	if c.skips() && c.Before.State == "stopped" {
		return change.Intent{}, fault.New(fault.Conflict, "Nothing is playing, so there is nothing to skip.").WithFix("Play a track or a playlist.")
	}
	item, err := s.findItem(ctx, args, &c)
	if err != nil {
		return change.Intent{}, err
	}
	intent := s.planCommand(call.Rights, c, item)
	if !c.changesTrack() && c.isMet(c.Before) {
		intent.Unchanged = rawjson.Of(now.player(result.MusicStatus{Running: true}, call.Now))
	}
	return intent, nil
}

// findItem puts what is to be played into the command, and describes it.
func (s service) findItem(ctx context.Context, args controlArgs, c *command) (string, error) {
	switch {
	case args.Track+args.Artist+args.Album+args.Genre != "":
		all, _, err := s.memory.current(ctx, false)
		if err != nil {
			return "", err
		}
		t, err := args.trackAmong(all.tracks)
		c.Track = t.ID
		return describeTrack(t), withGaps(err, all.gaps)
	case args.Playlist != "":
		read, err := s.ask(ctx, question{Want: "playlists"})
		if err != nil {
			return "", err
		}
		p, err := read.playlistNamed(args.Playlist)
		c.Playlist = p.ID
		return "the playlist " + safetext.Quote(p.Name), err
	}
	return "Music", nil
}

func (s service) planCommand(rights access.Rights, c command, item string) change.Intent {
	var parts []string
	switch c.Action {
	case "play":
		parts = append(parts, "Play "+item)
	case "pause":
		parts = append(parts, "Pause Music")
	case "next", "previous":
		parts = append(parts, "Skip to the "+c.Action+" track")
	}
	if c.Volume != nil {
		parts = append(parts, fmt.Sprintf("Set Music's volume to %d", *c.Volume))
	}
	need := access.Need{Action: access.Edit}
	if rights.SelfTest && c.Action == "" {
		// The name lets the self-test try the volume, and nothing that starts or stops sound.
		need.Collection.Name = access.TestName
	}
	intent := change.Intent{Outline: change.Outline{Action: "control", Summary: strings.Join(parts, ". "), Needs: []access.Need{need}}}
	if c.Volume != nil && c.Before.Volume != nil {
		intent.Changes = []change.Field{{Field: "volume", From: fmt.Sprint(*c.Before.Volume), To: fmt.Sprint(*c.Volume)}}
	}
	if c.changesTrack() {
		intent.NoUndo = "Music does not tell scripts what was up next."
	}
	return s.controlling().Plan(intent, c)
}

var controlScript = osa.Write[command, struct{}]("control", osa.Columns, osa.From(&scripts, "find", "control"))

type controlOutcome = worker.Outcome[playerState]

func (s service) controlling() worker.Operation[command, playerState] {
	return worker.Operation[command, playerState]{Name: "control", Apply: s.control, Settle: s.settleControl, Undo: s.undoControl}
}

// isMet reports that the player is as the command wants it.
func (c command) isMet(p playerState) bool {
	switch {
	case !p.hasVolume(c.Volume):
		return false
	case c.Action == "pause":
		return !p.isPlaying()
	case c.Playlist != "" && c.Before.isPlaying():
		// The song that was playing can be the playlist's first, and then starts again.
		const start = 5 // seconds
		return p.isPlaying() && (p.Track != c.Before.Track || (p.Track != "" && p.Position < start))
	case c.Action == "play":
		return p.isPlaying() && (c.Track == "" || p.Track == c.Track)
	case c.skips():
		// A station's track is unknown, so a skip there cannot be checked.
		return p.Track == "" || p.Track != c.Before.Track || p.Position < c.Before.Position
	}
	return true
}

func (s service) control(ctx context.Context, run worker.Run[command]) (controlOutcome, error) {
	const looks, pause = 8, 0.5
	c := run.Data
	c.Rows = s.memory.rowsOf(c.Track)
	if _, err := controlScript.Run(ctx, s.music, c); err != nil {
		return controlOutcome{}, err
	}
	// The player takes a moment to follow.
	var now answer
	for range looks {
		var err error
		if now, err = s.ask(ctx, question{Want: "now", Wait: pause}); err != nil {
			return controlOutcome{}, err
		}
		if c.isMet(now.playerState()) {
			return now.controlOutcome(run.Now), nil
		}
	}
	if c.Before.hasVolume(now.Volume) {
		return controlOutcome{}, fault.New(fault.NotApplied, "Music did not follow: it is %s.", fault.Term(now.State)).
			WithFix("A stopped Music may need a track or a playlist to play. music_now shows what it does.")
	}
	return now.controlOutcome(run.Now, tool.Gap{What: "all but the volume", Why: "Music did not follow."}), nil
}

func (a answer) controlOutcome(now time.Time, gaps ...tool.Gap) controlOutcome {
	shown := a.player(result.MusicStatus{Running: true}, now)
	shown.Incomplete = append(shown.Incomplete, gaps...)
	return controlOutcome{Result: shown, After: a.playerState()}
}

// settleControl cannot tell a skip from a song that ended meanwhile.
func (s service) settleControl(ctx context.Context, run worker.Run[command]) (change.Verdict, controlOutcome, error) {
	c := run.Data
	now, err := s.ask(ctx, question{Want: "now"})
	state := now.playerState()
	looksLikeTheNextSong := c.skips() || (c.Playlist != "" && c.Before.isPlaying())
	switch {
	case fault.Is(err, fault.AppNotRunning):
		return change.Unclear, controlOutcome{}, nil
	case err != nil:
		return "", controlOutcome{}, err
	case !looksLikeTheNextSong && c.isMet(state):
		return change.Landed, now.controlOutcome(run.Now), nil
	case state.State == c.Before.State && state.Track == c.Before.Track && state.hasVolume(c.Before.Volume):
		return change.NotLanded, controlOutcome{}, nil
	}
	return change.Unclear, controlOutcome{}, nil
}

func (s service) undoControl(ctx context.Context, call worker.Call, done worker.Done[command, playerState]) (change.Intent, error) {
	now, err := s.ask(ctx, question{Want: "now"})
	if err != nil {
		return change.Intent{}, err
	}
	was := done.Data.Before
	c := command{Before: now.playerState()}
	if done.Data.Volume != nil {
		c.Volume = was.Volume
	}
	if done.Data.Action != "" && was.isPlaying() != done.After.isPlaying() {
		c.Action = "pause"
		if was.isPlaying() {
			c.Action = "play"
		}
	}
	volumeMoved := c.Volume != nil && !c.Before.hasVolume(done.After.Volume)
	stateMoved := c.Action != "" && c.Before.isPlaying() != done.After.isPlaying()
	if volumeMoved || stateMoved || (c.Action == "" && c.Volume == nil) {
		return change.Intent{}, fault.New(fault.Conflict, "The player was changed since.").WithFix("music_now shows it, and music_control sets it.")
	}
	return s.planCommand(call.Rights, c, "Music"), nil
}
