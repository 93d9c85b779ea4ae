package menu

import (
	"context"
	"encoding/json"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/connections"
	"kairos/shared/storage/signs"
	"kairos/shared/text/rawjson"
)

// command is what a click means. It names its object, so a click on a menu that has since been
// replaced still does what it said.
type command struct {
	Verb verb `json:"verb"`
	// Of is a change, an item or a connection. A pause of nothing is that of all.
	Of           string `json:"of,omitempty"`
	Confirmation string `json:"confirmation,omitempty"`
}

type verb string

const (
	pause   verb = "pause"
	resume  verb = "resume"
	undo    verb = "undo"
	show    verb = "show"
	check   verb = "check"
	dismiss verb = "dismiss"

	remoteOff verb = "remote-off"
)

// notice tells how a click went, if it did not simply work. It stands until the next click.
type notice struct {
	text string
	// goOn, if set, is an undo that waits for a second click.
	goOn *command
}

func noticeOf(what string, err error) notice {
	if err == nil {
		return notice{}
	}
	return notice{text: what + " " + fault.From(err).Message}
}

// takeClicks never waits for an app, so that a pause takes effect at once.
func (s *service) takeClicks(ctx context.Context) {
	for line := range s.bar.clicks {
		var clicked command
		if json.Unmarshal([]byte(line), &clicked) != nil {
			continue
		}
		signs.Unanswered.Remove(s.home)
		s.tell(notice{})
		switch clicked.Verb {
		case pause, resume:
			s.setPaused(ctx, connections.Pause{Name: clicked.Of, Paused: clicked.Verb == pause})
		case undo:
			s.startUndo(ctx, clicked)
		case show:
			go s.showItem(ctx, clicked.Of)
		case remoteOff:
			go func() { s.tell(noticeOf("Remote access could not be switched off.", s.kairos.SwitchRemoteOff(ctx))) }()
		case check:
			s.checkApps()
		}
	}
}

func (s *service) tell(n notice) { s.update(func(now *status) { now.notice = n }) }

// setPaused tells of a pause that no file shows.
func (s *service) setPaused(ctx context.Context, pause connections.Pause) {
	onlyHeld, err := s.kairos.SetPause(ctx, pause)
	if onlyHeld {
		s.tell(notice{text: "It is paused, but the disk cannot be written to. So a restart would end the pause, as `kairos resume` does."})
		return
	}
	s.tell(noticeOf("That did not work.", err))
}

type callArguments struct {
	ID           string `json:"id"`
	Confirmation string `json:"confirmation,omitempty"`
}

func (s *service) showItem(ctx context.Context, id string) {
	if _, err := s.kairos.Call(ctx, "kairos_open", rawjson.Of(callArguments{ID: id})); err != nil {
		s.tell(noticeOf("It could not be shown.", err))
	}
}

// startUndo drops a click that comes while another undo is under way.
func (s *service) startUndo(ctx context.Context, clicked command) {
	s.update(func(now *status) {
		if now.undoing != "" {
			return
		}
		now.undoing = clicked.Of
		go func() {
			outcome := s.undo(ctx, clicked)
			s.update(func(now *status) {
				now.undoing = ""
				now.notice = outcome
			})
		}()
	})
}

// undo takes the click for the agreement to the preview, unless that warns of something.
// Where changes are confirmed in a dialog, the front shows that as ever.
func (s *service) undo(ctx context.Context, clicked command) notice {
	raw, err := s.kairos.Call(ctx, "kairos_undo", rawjson.Of(callArguments{clicked.Of, clicked.Confirmation}))
	var answer result.Preview
	if err == nil {
		err = json.Unmarshal(raw, &answer)
	}
	if fault.Is(err, fault.OutcomeUnknown) {
		return noticeOf("It may have been undone.", err)
	}
	if err != nil {
		return noticeOf("Not undone.", err)
	}
	warnings := warningsOf(answer)
	clicked.Confirmation = answer.Confirmation
	switch {
	case answer.Confirmation != "" && warnings == "":
		return s.undo(ctx, clicked)
	case answer.Confirmation != "":
		return notice{"Not undone yet. " + warnings, &clicked}
	case len(answer.Left) > 0:
		return notice{text: "Not wholly undone. " + warnings}
	}
	return notice{}
}

func warningsOf(preview result.Preview) string {
	warnings := preview.Warnings
	for _, step := range preview.Steps {
		warnings = append(warnings, step.Warnings...)
	}
	for _, left := range preview.Left {
		warnings = append(warnings, "Left as it is: "+left.Summary+". "+left.Why)
	}
	return strings.Join(warnings, " ")
}
