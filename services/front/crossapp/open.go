package crossapp

import (
	"cmp"
	"context"
	"slices"

	"kairos/services/front/caller"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type openArgs struct {
	ID string `json:"id" is:"required"`
}

func openTool() caller.Tool {
	opening := caller.ReadTool(tool.Def{
		Name: "kairos_open", Title: "Show in its app", Example: `{"id":"ID"}`,
		Description: "Show an event, reminder, card, note, message or track in its app, for the user to answer, send or edit there.",
	}, open)
	// Its result never comes in parts.
	opening.Def.Params = slices.DeleteFunc(opening.Def.Params, func(p tool.Param) bool { return p.Name == "cursor" })
	return opening
}

// open asks one app after the other, so that at most one shows something.
func open(ctx context.Context, c *caller.Caller, args openArgs) (result.Opened, error) {
	if c.RemoteReadOnly {
		return result.Opened{}, fault.New(fault.NotAllowed, "This connection is read only from afar, and so opens no window on the Mac.").
			WithFix("The user can change that on the Mac with `kairos remote allow-writes %s`.", c.Name)
	}
	agents := catalog.Answering(string(worker.OpOpen))
	isKnownForm := slices.ContainsFunc(agents, func(agent catalog.Agent) bool { return agent.IDs.Fits(args.ID) })
	var failure error
	for _, agent := range agents {
		fits := agent.IDs.Fits(args.ID)
		mayBeIts := fits || (!isKnownForm && agent.IDs.Others)
		if !mayBeIts || !c.Rights.Any(agent.App, access.Read) {
			continue
		}
		opened, err := worker.OpOpen.Ask(ctx, c.Conn, agent.Name, worker.Question[string]{Call: c.WorkerCall(), Body: args.ID})
		if err == nil {
			opened.App = agent.App
			return opened, nil
		}
		// The trouble of an app whose ids usually look different is not worth telling.
		if !fault.Is(err, fault.NotFound) && (fits || agent.IDs.Pattern == "") {
			failure = cmp.Or(failure, err)
		}
	}
	if failure == nil {
		failure = fault.New(fault.NotFound, "No app has an item with this id.")
	}
	return result.Opened{}, failure
}
