package cli

import (
	"os"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/policy/connections"
)

type pauseCmd struct{ asJSON }

func (c pauseCmd) Run(s session) error {
	return c.setPaused(s, true, "Kairos is paused: every call is refused until `kairos resume`.")
}

type resumeCmd struct{ asJSON }

func (c resumeCmd) Run(s session) error { return c.setPaused(s, false, "Kairos answers calls again.") }

func (a asJSON) setPaused(s session, paused bool, message string) error {
	err := s.setPause(connections.Pause{Paused: paused})
	if err == nil {
		a.print(struct {
			Paused bool `json:"paused"`
		}{paused}, func() { screen.Println(message) })
	}
	return err
}

func (s session) setPause(pause connections.Pause) error {
	terminal := s.terminal()
	defer terminal.Close()
	onlyHeld, err := terminal.SetPause(s, pause)
	if onlyHeld {
		screen.Fprintf(os.Stderr, "The disk cannot be written to. The pause is saved once it can; until then, restarting Kairos or the Mac would end it.\n")
	}
	return err
}
