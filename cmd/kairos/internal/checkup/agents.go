package checkup

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/policy/connections"
	"kairos/shared/tool"
)

// AgentState is how one agent stands with launchd and on the bus.
type AgentState struct {
	Agent   string `json:"agent"`
	Loaded  bool   `json:"loaded"`
	PID     int    `json:"pid,omitempty"`
	Answers bool   `json:"answers"`
	Version string `json:"version,omitempty"`
	// LastStatus is that of its last exit; a negative one is a signal.
	LastStatus int               `json:"last_status,omitempty"`
	Knowledge  *health.Knowledge `json:"knowledge,omitempty"`

	checks []health.Check
}

// AgentStates asks launchd about the agents, and the front to ping them.
func AgentStates(ctx context.Context, c *client.Client, agents []launchd.Agent, checks bool) ([]AgentState, error) {
	// Without the front no agent answers, which the states then show.
	reports, _ := c.Status(ctx, front.StatusRequest{Agents: launchd.Names(agents), Checks: checks, Knowledge: !checks})
	loaded, err := launchd.Loaded(ctx)
	states := make([]AgentState, len(agents))
	for i, agent := range agents {
		job, known := loaded[agent]
		states[i] = AgentState{Agent: agent.Label(), Loaded: known, PID: job.PID, LastStatus: job.LastStatus}
		at := slices.IndexFunc(reports, func(r front.AgentStatus) bool { return r.Name == string(agent) })
		if at >= 0 && reports[at].Presence != nil {
			states[i].Answers = true
			states[i].Version = reports[at].Presence.Version
			states[i].Knowledge = reports[at].Knowledge
			states[i].checks = reports[at].Checks
		}
	}
	return states, err
}

// checkAgents gives a check for each agent, followed by the checks that the agents made themselves.
func checkAgents(ctx context.Context, c *client.Client, apps []string, installed string, asksApps bool) []health.Check {
	all := launchd.Wanted(c.Home, apps)
	if started := launchd.StartStopped(ctx, c.Home); started != nil {
		_ = c.AwaitAgents(ctx, launchd.Names(started), 3*time.Second) // the checks below name those that stay silent
	}
	states, err := AgentStates(ctx, c, all, asksApps)
	if err != nil {
		return []health.Check{ownCheck("agents", "", err)}
	}
	stateOf := func(agent launchd.Agent) AgentState { return states[slices.Index(all, agent)] }
	_, _, keyErr := connections.Owner(c.Name).Load(c.Home)
	// Agents are reached through the bus and then the front. If one of those is down, it is the cause.
	var cause launchd.Agent
	switch {
	case stateOf(wire.Front).Answers:
	case stateOf(wire.Bus).PID == 0 || !client.BusAnswers(c.Home):
		cause = wire.Bus
	default:
		cause = wire.Front
	}
	var checks, agentsOwn []health.Check
	for i, agent := range all {
		finding := checkAgent(c, agent, states[i], installed)
		blamedOnAnother := cause != "" && cause != agent
		unreachable := states[i].PID != 0 && (keyErr != nil || blamedOnAnother)
		explainedElsewhere := installed == "" || unreachable
		if !states[i].Answers && explainedElsewhere {
			finding = skipped(finding.Check)
		}
		checks = append(checks, finding)
		agentsOwn = append(agentsOwn, states[i].checks...)
	}
	if launchd.StartsOnlyOnDemand(ctx, c.Home) {
		checks = append(checks, health.Check{
			App: tool.Own, Check: "launchd", Status: health.Warning,
			Detail: "macOS starts programs only on demand, as it does while a system update waits. Kairos starts its agents itself, but only while a client is connected, so the play log can have gaps.",
			Fix:    "Install the waiting update, or restart the Mac.",
		})
	}
	return append(checks, agentsOwn...)
}

func checkAgent(c *client.Client, agent launchd.Agent, state AgentState, installed string) health.Check {
	finding := ownCheck("agent "+string(agent), "", nil)
	_, missing := os.Stat(agent.PlistPath(c.Home))
	restart := fmt.Sprintf("Run `kairos restart %s`. If that does not help, see `kairos logs %s`.", agent, agent)
	finding.Status = health.Problem
	switch {
	case state.Answers && installed != "" && state.Version != installed:
		finding.Detail = fmt.Sprintf("%s still runs version %s, not %s.", state.Agent, state.Version, installed)
		finding.Fix = restart
	case state.Answers:
		finding.Status = health.OK
		finding.Detail = state.Agent + " answers."
	case missing != nil:
		finding.Detail = state.Agent + " is not installed."
		finding.Fix = "Run `kairos install`."
	case !state.Loaded:
		finding.Detail = state.Agent + " is not loaded."
		finding.Fix = fmt.Sprintf("Check that kairos is on in System Settings > General > Login Items, then run `kairos restart %s`.", agent)
	case state.PID == 0:
		finding.Detail = fmt.Sprintf("%s is not running; it last ended with status %d.", state.Agent, state.LastStatus)
		finding.Fix = restart
	default:
		finding.Detail = state.Agent + " runs but does not answer."
		finding.Fix = restart
	}
	return finding
}
