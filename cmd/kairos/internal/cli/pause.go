package cli

import (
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
	err := connections.Update(s.home, func(file *connections.File) error {
		file.Paused = paused
		return nil
	})
	if err == nil {
		a.print(struct {
			Paused bool `json:"paused"`
		}{paused}, func() { screen.Println(message) })
	}
	return err
}
