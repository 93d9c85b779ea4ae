package calendar

import (
	"context"

	"kairos/shared/api/health"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/policy/names"
)

// othersAmong gives the ids of the calendars that others_calendars names, and why a name fits none.
func othersAmong(all []eventkit.Calendar) (ids map[string]bool, problem error) {
	// With invalid settings, the front lets no call through.
	settings, _ := config.Load(paths.Current())
	ids = map[string]bool{}
	for _, name := range settings.OthersCalendars {
		found, err := names.Find("calendar", name, all, eventkit.Calendar.Collection)
		if err != nil {
			problem = err
			continue
		}
		ids[found.ID] = true
	}
	return ids, problem
}

func (s service) check(ctx context.Context) []health.Check {
	checks := s.store.Check(ctx)
	if settings, _ := config.Load(paths.Current()); len(settings.OthersCalendars) == 0 || checks[0].Status != health.OK {
		return checks
	}
	all, err := s.store.List(ctx)
	// The error would list calendars that the asking connection may not see.
	if _, problem := othersAmong(all); err == nil && problem != nil {
		checks = append(checks, health.Check{
			App: "calendar", Check: "others_calendars", Status: health.Warning, Detail: "In others_calendars: " + fault.From(problem).Reason,
			Fix: "Write each as its path, such as iCloud/Family. calendar_calendars lists them.",
		})
	}
	return checks
}
