package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/screen"
	"kairos/launchd"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/text/safetext"
)

// chosenAgents is the agent with that name. Without a name, it is all that are installed.
func chosenAgents(s session, name string) ([]launchd.Agent, error) {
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
	agents, err := chosenAgents(s, c.Agent)
	if err != nil {
		return err
	}
	if !slices.Contains(launchd.Installed(s.home), agents[0]) {
		return fault.New(fault.NotFound, "%s is not installed.", agents[0].Label()).WithFix("Switch it on with `%s`.", installCommand(agents[0]))
	}
	if err := launchd.Reload(s, s.home, agents...); err != nil {
		return err
	}
	terminal := s.terminal()
	defer terminal.Close()
	if err := terminal.AwaitAgents(s, launchd.Names(launchd.Installed(s.home)), 15*time.Second); err != nil {
		return err
	}
	c.print(struct {
		Restarted []launchd.Agent `json:"restarted"`
	}{agents}, func() { screen.Println("Restarted. Every agent answers.") })
	return nil
}

func installCommand(agent launchd.Agent) string {
	switch agent {
	case wire.Menu:
		return "kairos install --menu on"
	case wire.Remote:
		return "kairos remote on --url https://NAME"
	}
	return "kairos install --apps LIST"
}

type statusCmd struct{ asJSON }

func (c statusCmd) Run(s session) error {
	agents, err := chosenAgents(s, "")
	if err != nil {
		return err
	}
	terminal := s.terminal()
	defer terminal.Close()
	states, err := checkup.AgentStates(s, terminal, agents, false)
	if err != nil {
		return err
	}
	file, _ := connections.Load(s.home)
	paused := file != nil && file.Paused
	var allowance *checkup.Allowance
	settings, invalid := config.Load(s.home)
	if invalid == nil {
		allowance = new(checkup.AllowanceOf(settings))
	}
	c.print(struct {
		Paused bool                 `json:"paused"`
		Agents []checkup.AgentState `json:"agents"`
		*checkup.Allowance
	}{paused, states, allowance}, func() {
		screen.Println(screen.Bold.Of(headline(paused, states)))
		if remote, _ := remoteStateOf(s); remote.On { // health reports a file that cannot be read
			screen.Printf("%s, at %s.\n", remote.headline(), remote.Endpoint)
		}
		fmt.Println()
		if invalid == nil {
			allowance.Print()
		} else {
			screen.Println(safetext.Line(fault.From(invalid).Message, 600))
		}
		printKnowledge(states)
		fmt.Println()
		rows := [][]string{{"AGENT", "STATE", "PID", "VERSION"}}
		for _, state := range states {
			rows = append(rows, []string{state.Agent, stateWord(state), strings.TrimPrefix(strconv.Itoa(state.PID), "0"), state.Version})
		}
		printTable(rows)
	})
	if slices.ContainsFunc(states, func(state checkup.AgentState) bool { return !state.Answers }) {
		return fault.New(fault.Unavailable, "Not every agent answers.").WithFix("`kairos health` finds the cause.")
	}
	return nil
}

func headline(paused bool, states []checkup.AgentState) string {
	switch {
	case paused:
		return "Kairos is paused. `kairos resume` ends that."
	case slices.ContainsFunc(states, func(state checkup.AgentState) bool { return !state.Answers }):
		return "Not all of Kairos is running."
	}
	return "Kairos is running."
}

func stateWord(state checkup.AgentState) string {
	switch {
	case state.Answers:
		return "running"
	case state.PID != 0:
		return "not answering"
	case state.Loaded:
		return fmt.Sprintf("stopped (status %d)", state.LastStatus)
	}
	return "not loaded"
}

type healthCmd struct {
	Apps string `placeholder:"LIST" help:"Check only these apps."`
	All  bool   `help:"List the checks of Kairos itself too."`
	asJSON
}

func (c healthCmd) Run(s session) error {
	apps, err := parseApps(c.Apps)
	if err != nil {
		return err
	}
	terminal := s.terminal()
	defer terminal.Close()
	report := checkup.Run(s, terminal, apps)
	c.print(report, func() { checkup.Print(report, c.All) })
	if !report.OK {
		return errReported
	}
	return nil
}
