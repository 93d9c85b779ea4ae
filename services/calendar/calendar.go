// Package calendar is the Calendar worker.
package calendar

import (
	"context"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

type service struct {
	store  eventkit.Store
	memory *eventkit.Memory[query, fetched]
	watch  *eventkit.Watch[event]
	words  *rank.Index
}

// New describes the worker.
func New() worker.Service {
	s := service{store: eventkit.Events(), memory: &eventkit.Memory[query, fetched]{}, words: &rank.Index{}}
	s.watch = eventkit.NewWatch(s.store, "event", watchScript, func(ctx context.Context, before, after reading, found []difference) ([]difference, error) {
		return refineDifferences(ctx, s.store.App, before, after, found)
	})
	trials := probe.Trials{App: "calendar", Probes: eventkit.Probes, Trials: osa.From(&scripts, "trials"), Queue: s.store.App}
	return worker.Service{
		Name: "calendar", App: "calendar",
		Limits: []string{
			"An event with attendees is never written, since that could notify them. Nobody can be invited, and no invitation answered.",
			"Attachments, travel time, conference links and whether a calendar is shared are hidden from Kairos by EventKit.",
			"A deleted occurrence comes back from an undo as a separate event.",
			"Only an empty calendar is deleted.",
		},
		Tools:      []worker.Tool{s.calendarsTool(), s.readTool(), s.freeTool(), s.createTool(), s.updateTool(), s.deleteTool(), s.manageTool(), trials.Tool()},
		Operations: []worker.AnyOperation{s.writeEvent(), s.store.Manage(), trials.Operation()},
		Across: worker.Across{
			Day: s.day, Search: s.search, Person: s.meetingsWith, Meeting: s.meeting, Changes: s.changes, Open: s.open,
			IDs: catalog.IDs{Others: true}, // EventKit promises no form
		},
		Keeper:      s.watch.Keeper,
		Collections: s.store.Collections, Check: s.check, Permit: s.store.Permit, Start: s.store.ServeSelfTest,
	}
}

func (s service) calendarsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "calendar_calendars", Title: "List calendars", Example: `{}`,
		Description: "The calendars, with their paths, and which can be written.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (result.Calendars, error) {
		all, err := s.store.List(ctx)
		answer := result.Calendars{Calendars: s.store.Visible(all, call.Rights).Listed(), Accounts: []string{}}
		for _, c := range answer.Calendars {
			answer.Accounts = list.AddNew(answer.Accounts, c.Account)
		}
		return answer, err
	})
}

type manageArgs struct {
	eventkit.ManageArgs
	Calendar string `json:"calendar" help:"For rename and delete"`
}

func (s service) manageTool() worker.Tool {
	return worker.Write[result.ManagedCalendar](tool.Def{
		Name: "calendar_manage", Title: "Manage calendars", Effect: tool.Removes, Previews: true, Keyed: true,
		Actions:     []access.Action{access.Create, access.Edit, access.Delete},
		Description: "Create or rename a calendar, or delete an empty one. Previews first.", Example: `{"action":"create","name":"Travel"}`,
		MakesTestItem: true,
	}, func(ctx context.Context, call worker.Call, args manageArgs) (change.Intent, error) {
		return s.store.PlanManage(ctx, call, args.ManageArgs, args.Calendar)
	})
}
