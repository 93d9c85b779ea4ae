package front

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/lazy"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type openArgs struct {
	ID string `json:"id" is:"required"`
}

func openTool() ownTool {
	opening := ownReadTool(tool.Def{
		Name: "kairos_open", Title: "Show in its app", Example: `{"id":"ID"}`,
		Description: "Show an event, reminder, card, note, message or track in its app, for the user to answer, send or edit there.",
	}, (*caller).open)
	// Its result never comes in parts.
	opening.def.Params = slices.DeleteFunc(opening.def.Params, func(p tool.Param) bool { return p.Name == "cursor" })
	return opening
}

var (
	messageID = lazy.Regexp(`^(m\d+-[\w-]{8}-[\w-]{8}$|(?i:message):)`)
	trackID   = lazy.Regexp(`^[0-9A-F]{16}$`)
)

// appsWith names the apps that an id can be from. EventKit promises no form for its ids.
func appsWith(id string) []string {
	switch {
	case strings.HasPrefix(id, "x-coredata://"):
		return []string{"notes"}
	case strings.HasSuffix(id, ":ABPerson"):
		return []string{"contacts"}
	case messageID().MatchString(id):
		return []string{"mail"}
	case trackID().MatchString(id):
		return []string{"music"}
	}
	return []string{"calendar", "reminders", "music"}
}

// open asks one app after the other, so that at most one shows something.
func (c *caller) open(ctx context.Context, args openArgs) (result.Opened, error) {
	if c.RemoteReadOnly {
		return result.Opened{}, fault.New(fault.NotAllowed, "This connection is read only from afar, and so opens no window on the Mac.").
			WithFix("The user can change that on the Mac with `kairos remote allow-writes %s`.", c.Name)
	}
	apps := appsWith(args.ID)
	var failure error
	for _, agent := range catalog.Answering(string(worker.OpOpen)) {
		if !slices.Contains(apps, agent.App) || !c.Rights.Any(agent.App, access.Read) {
			continue
		}
		opened, err := worker.OpOpen.Ask(ctx, c.conn, agent.Name, worker.Question[string]{Call: c.workerCall(), Body: args.ID})
		if err == nil {
			opened.App = agent.App
			return opened, nil
		}
		isUnlikelyTrack := len(apps) > 1 && agent.App == "music"
		if !fault.Is(err, fault.NotFound) && !isUnlikelyTrack {
			failure = cmp.Or(failure, err)
		}
	}
	if failure == nil {
		failure = fault.New(fault.NotFound, "No event, reminder, card, note, message or track has this id.")
	}
	return result.Opened{}, failure
}
