package checkup

import (
	"context"
	"fmt"
	"os"
	"slices"

	"kairos/cmd/kairos/internal/client"
	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/policy/connections"
)

// AgentState is how one agent stands with launchd and on the bus.
type AgentState struct {
	Agent   string `json:"agent"`
	Loaded  bool   `json:"loaded"`
	PID     int    `json:"pid,omitempty"`
	Answers bool   `json:"answers"`
	Version string `json:"version,omitempty"`
	// LastStatus is that of its last exit; a negative one is a signal.
	LastStatus int `json:"last_status,omitempty"`

	checks []health.Check
}

// Survey asks launchd about the agents, and the front to ping them.
func Survey(ctx context.Context, c *client.Client, agents []launchd.Agent, checks bool) ([]AgentState, error) {
	loaded, err := launchd.Loaded(ctx)
	// Without the front no agent answers, which the states then show.
	reports, _ := client.Ask(ctx, c, front.Status, front.StatusRequest{Agents: launchd.Names(agents), Checks: checks})
	states := make([]AgentState, len(agents))
	for i, agent := range agents {
		job, known := loaded[agent.Job()]
		states[i] = AgentState{Agent: agent.Label(), Loaded: known, PID: job.PID, LastStatus: job.LastStatus}
		if at := slices.IndexFunc(reports, func(r front.AgentStatus) bool { return r.Name == string(agent) }); at >= 0 && reports[at].Presence != nil {
			states[i].Answers, states[i].Version, states[i].checks = true, reports[at].Presence.Version, reports[at].Checks
		}
	}
	return states, err
}

func agents(ctx context.Context, c *client.Client, apps []string, installed string) []health.Check {
	all := launchd.Agents(apps)
	states, err := Survey(ctx, c, all, true)
	if err != nil {
		return []health.Check{own("agents", "", err)}
	}
	stateOf := func(agent launchd.Agent) AgentState { return states[slices.Index(all, agent)] }
	_, _, keyErr := connections.Owner(c.Name).Load(c.Home)
	// Silence is blamed on the first link of the chain that is broken.
	var cause launchd.Agent
	switch {
	case stateOf(wire.Front).Answers:
	case stateOf(wire.Bus).PID == 0 || !client.BusAnswers(c.Home):
		cause = wire.Bus
	default:
		cause = wire.Front
	}
	var checks, deeper []health.Check
	for i, agent := range all {
		finding := judge(c, agent, states[i], installed)
		hidden := installed == "" || states[i].PID != 0 && (keyErr != nil || cause != "" && cause != agent)
		if !states[i].Answers && hidden {
			finding = skipped(finding.Check)
		}
		checks, deeper = append(checks, finding), append(deeper, states[i].checks...)
	}
	return append(checks, deeper...)
}

func judge(c *client.Client, agent launchd.Agent, state AgentState, installed string) health.Check {
	finding := own("agent "+string(agent), "", nil)
	_, missing := os.Stat(agent.PlistPath(c.Home))
	restart := fmt.Sprintf("Run `kairos restart %s`. If that does not help, see `kairos logs %s`.", agent, agent)
	finding.Status = health.Problem
	switch {
	case state.Answers && installed != "" && state.Version != installed:
		finding.Detail, finding.Fix = fmt.Sprintf("%s still runs version %s, not %s.", state.Agent, state.Version, installed), restart
	case state.Answers:
		finding.Status, finding.Detail = health.OK, state.Agent+" answers."
	case missing != nil:
		finding.Detail, finding.Fix = state.Agent+" is not installed.", "Run `kairos install`."
	case !state.Loaded:
		finding.Detail = state.Agent + " is not loaded."
		finding.Fix = fmt.Sprintf("Check that kairos is on in System Settings > General > Login Items, then run `kairos restart %s`.", agent)
	case state.PID == 0:
		finding.Detail, finding.Fix = fmt.Sprintf("%s is not running; it last ended with status %d.", state.Agent, state.LastStatus), restart
	default:
		finding.Detail, finding.Fix = state.Agent+" runs but does not answer.", restart
	}
	return finding
}
