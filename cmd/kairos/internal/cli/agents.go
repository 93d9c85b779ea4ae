package cli

import (
	"fmt"
	"time"

	"kairos/launchd"
	"kairos/shared/config"
)

// chosen is the agent with that name, or without one all that are installed.
func chosen(s session, name string) ([]launchd.Agent, error) {
	if name != "" {
		agent, err := launchd.ParseAgent(name)
		return []launchd.Agent{agent}, err
	}
	if installed := launchd.Installed(s.home); installed != nil {
		return installed, nil
	}
	return nil, config.ErrNotInstalled
}

type restartCmd struct {
	Agent string `arg:"" optional:"" help:"One agent, such as mail. Default: all."`
	asJSON
}

func (c restartCmd) Run(s session) error {
	agents, err := chosen(s, c.Agent)
	if err != nil {
		return err
	}
	for _, agent := range agents {
		if err := agent.Restart(s, s.home); err != nil {
			return err
		}
	}
	terminal := s.terminal()
	defer terminal.Close()
	if err := terminal.AwaitAgents(s, launchd.Names(launchd.Installed(s.home)), 15*time.Second); err != nil {
		return err
	}
	c.print(struct {
		Restarted []launchd.Agent `json:"restarted"`
	}{agents}, func() { fmt.Println("Restarted. Every agent answers.") })
	return nil
}
