// Package reminders is the Reminders worker.
package reminders

import (
	"context"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type service struct {
	store eventkit.Store
	// kit is the app as reads of extras see it: if they hang, the others need not rest.
	kit    *osa.App
	memory *eventkit.Memory[query, fetched]
	watch  *eventkit.Watch[reminder]
	words  *rank.Index
}

// New describes the worker.
func New() worker.Service {
	s := service{store: eventkit.Reminders(), kit: eventkit.Reminders().App, memory: &eventkit.Memory[query, fetched]{}, words: &rank.Index{}}
	s.watch = eventkit.NewWatch(s.store, "reminder", watchScript, nil)
	return worker.Service{
		Name: "reminders", App: "reminders",
		Limits: []string{
			"Flags, tags and subtasks need `kairos install --reminder-extras on`. Sections and images are out of reach, and an existing reminder cannot be given a parent.",
			"EventKit does not tell whether a list is shared, and cannot move a reminder to or from a shared list.",
			"Only the next open instance of a repeating reminder exists, and deleting it ends the series.",
			"Only an empty list is deleted; completed reminders count.",
		},
		Tools:      []worker.Tool{s.listsTool(), s.readTool(), s.createTool(), s.updateTool(), s.completeTool(), s.deleteTool(), s.manageTool()},
		Operations: []worker.AnyOperation{s.writeReminder(), s.writeMany(), s.store.Manage()},
		Across: worker.Across{
			Day: s.day, Search: s.search, Person: s.mentioning, Changes: s.changes, Open: s.open,
			IDs: catalog.IDs{Others: true}, // EventKit promises no form
		},
		Keeper:      s.watch.Keeper,
		Collections: s.store.Collections, Check: s.store.Check, Permit: s.store.Permit, Start: s.store.ServeSelfTest,
	}
}

func (s service) listsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "reminders_lists", Title: "List reminder lists", Example: `{}`,
		Description: "The lists, with their paths, and which can be written.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (result.ReminderLists, error) {
		all, err := s.store.List(ctx)
		return result.ReminderLists{Lists: s.store.Visible(all, call.Rights).Listed()}, err
	})
}

type manageArgs struct {
	eventkit.ManageArgs
	List string `json:"list" help:"For rename and delete"`
}

func (s service) manageTool() worker.Tool {
	return worker.Write[result.ManagedCalendar](tool.Def{
		Name: "reminders_manage", Title: "Manage lists", Effect: tool.Removes, Previews: true, Keyed: true,
		Actions:     []access.Action{access.Create, access.Edit, access.Delete},
		Description: "Create or rename a list, or delete an empty one. Previews first.", Example: `{"action":"create","name":"Packing"}`,
		MakesTestItem: true,
	}, func(ctx context.Context, call worker.Call, args manageArgs) (change.Intent, error) {
		return s.store.PlanManage(ctx, call, args.ManageArgs, args.List)
	})
}
