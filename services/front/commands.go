package front

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"kairos/services/front/caller"
	"kairos/services/front/dialog"
	"kairos/shared/api/change"
	"kairos/shared/api/front"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

// handleCommands serves what the command line needs beyond the tools.
func (f *service) handleCommands(server *wire.Server) {
	front.Status.Handle(server, f.status)
	front.History.Handle(server, f.history)
	front.HoldPause.Handle(server, f.holdPause)
	front.TryDialog.Handle(server, f.tryDialog)
	front.Collections.Handle(server, func(ctx context.Context, app string) ([]access.Collection, error) {
		return relay(ctx, f, app, worker.OpCollections, wire.Nothing{})
	})
	front.Permit.Handle(server, func(ctx context.Context, app string) (wire.Nothing, error) {
		return relay(ctx, f, app, worker.OpPermit, wire.Nothing{})
	})
	front.Command.Handle(server, func(ctx context.Context, command front.AgentCommand) (json.RawMessage, error) {
		if !strings.HasPrefix(command.Operation, front.CommandPrefix) {
			return nil, fault.New(fault.NotAllowed, "That operation is not a command.")
		}
		return relay(ctx, f, command.Agent, wire.Op[json.RawMessage, json.RawMessage](command.Operation), command.Input)
	})
}

// identifyForCommand lets granting, installing and the activity go on during a pause, but only from the terminal.
func (f *service) identifyForCommand(ctx context.Context) (*caller.Caller, error) {
	c, err := f.identify(ctx, connections.Environment{})
	if err == nil && c.Name != connections.Terminal {
		err = c.Paused
	}
	return c, err
}

// relay passes a command on to a worker, for a connection that may read all of its app.
func relay[In, Out any](ctx context.Context, f *service, agent string, op wire.Op[In, Out], in In) (Out, error) {
	var none Out
	c, err := f.identifyForCommand(ctx)
	if err != nil {
		return none, err
	}
	if !c.Rights.SeesAll(catalog.AgentNamed(agent).App) {
		return none, fault.New(fault.NotAllowed, "%s is switched off, or the connection %s may not read all of it.", agent, c.Name).
			WithFix("Switch it on with `kairos install --apps LIST`, or see `kairos connection show %s`.", c.Name)
	}
	return op.Ask(ctx, f.conn, agent, in)
}

func (f *service) history(ctx context.Context, filter change.Filter) (change.Listing, error) {
	c, err := f.identifyForCommand(ctx)
	if err != nil {
		return change.Listing{}, err
	}
	filter.Rights = c.Rights
	// A refusal names its item but not its collection, so it cannot be filtered by scope.
	filter.Refusals = !slices.ContainsFunc(c.Rights.Apps, func(app string) bool { return !c.Rights.SeesAll(app) })
	return change.List.Ask(ctx, f.conn, wire.Journal, filter)
}

// status pings for anyone, also while the settings are invalid, since health depends on it.
func (f *service) status(ctx context.Context, request front.StatusRequest) ([]front.AgentStatus, error) {
	c, _ := f.identify(ctx, connections.Environment{})
	known := append([]string{wire.Bus, wire.Front, wire.Journal, wire.Remote, wire.Menu}, catalog.Workers(access.Apps)...)
	known = list.Common(known, request.Agents)
	reports := make([]front.AgentStatus, len(known))
	var all sync.WaitGroup
	for i, name := range known {
		mayRead := c.Paused == nil && c.Rights.Any(catalog.AgentNamed(name).App, access.Read)
		checks := request.Checks && (name == wire.Journal || name == wire.Menu || mayRead)
		all.Go(func() {
			reports[i] = f.agentStatus(ctx, name, checks)
			if request.Knowledge && reports[i].Presence != nil && c.Rights.SeesAll(catalog.AgentNamed(name).App) {
				reports[i].Knowledge, _ = worker.OpKnowledge.Ask(ctx, f.conn, name, wire.Nothing{}) // the status stands without it
			}
		})
	}
	all.Wait()
	return reports, nil
}

func (f *service) agentStatus(ctx context.Context, name string, checks bool) front.AgentStatus {
	report := front.AgentStatus{Name: name}
	pinging, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	presence, err := wire.Ping.Ask(pinging, f.conn, name, wire.Nothing{})
	if err != nil {
		return report
	}
	report.Presence = &presence
	if checks {
		checking, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		if report.Checks, err = worker.OpCheck.Ask(checking, f.conn, name, wire.Nothing{}); err != nil {
			report.Checks = []health.Check{health.Of(name, "permission", "", err)}
		}
	}
	return report
}

// tryDialog shows the self-test a dialog that decides nothing, and gives the button that was clicked, if any.
func (f *service) tryDialog(ctx context.Context, _ wire.Nothing) (string, error) {
	c, err := f.identify(ctx, connections.Environment{})
	if err != nil {
		return "", err
	}
	if !c.Rights.SelfTest {
		return "", fault.New(fault.NotAllowed, "Only the self-test may try the dialog.")
	}
	const text = "This is Kairos' self-test, trying its dialog. Click either button: nothing depends on it."
	return f.dialogs.Ask(ctx, text, "Nobody answered the self-test's dialog.", dialog.LeastTime)
}
