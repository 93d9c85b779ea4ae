// Package calendar is the Calendar worker.
package calendar

import (
	"context"
	"slices"

	"kairos/shared/eventkit"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type service struct{ store eventkit.Store }

// New describes the worker.
func New() worker.Service {
	s := service{eventkit.Events()}
	return worker.Service{
		Name: "calendar", App: "calendar",
		Limits:      []string{"An event with attendees is never written, since that could notify them."},
		Tools:       []worker.Tool{s.calendarsTool(), s.readTool(), s.createTool(), s.updateTool(), s.deleteTool()},
		Operations:  []worker.Operator{s.writeEvent()},
		Collections: s.store.Collections, Check: s.store.Check, Permit: s.store.Permit,
	}
}

type calendarsResult struct {
	Calendars []eventkit.Calendar `json:"calendars"`
	Accounts  []string            `json:"accounts"`
}

func (s service) calendarsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "calendar_calendars", Title: "List calendars", Example: `{}`,
		Description: "The calendars, with their paths, and which can be written.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (calendarsResult, error) {
		all, err := s.store.List(ctx)
		result := calendarsResult{Calendars: s.store.Visible(all, call.Rights).All, Accounts: []string{}}
		for _, c := range result.Calendars {
			if !slices.Contains(result.Accounts, c.Account) {
				result.Accounts = append(result.Accounts, c.Account)
			}
		}
		return result, err
	})
}
