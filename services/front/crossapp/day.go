package crossapp

import (
	"context"
	"slices"
	"time"

	"kairos/services/front/caller"
	"kairos/services/front/shape"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type dayArgs struct {
	Date      string   `json:"date" default:"today" help:"A day, or: last week, March"`
	Until     string   `json:"until" help:"The last day of a range"`
	Calendars []string `json:"calendars" help:"Default: all"`
	TimeZone  string   `json:"time_zone" help:"IANA name"`
}

const longestRange = 92

func dayTool() caller.Tool {
	return caller.ReadTool(tool.Def{
		Name: "kairos_day", Title: "The day at a glance", FromMemory: true, View: "day", Example: `{"date":"tomorrow"}`,
		Description: "One call for a briefing or a review of a day or range, past or future: events, clashes, free time, unanswered invitations, hours by calendar, reminders, birthdays, unread mail, edited notes and music; ahead has the next week's birthdays and invitations. left_out counts what the apps' own tools can add.",
	}, day)
}

func day(ctx context.Context, c *caller.Caller, args dayArgs) (result.Day, error) {
	now, err := dates.InZone(clock.Now(), args.TimeZone)
	if err != nil {
		return result.Day{}, err
	}
	days, err := daysOf(args, now)
	if err != nil {
		return result.Day{}, err
	}
	day := result.Day{Clock: tool.ClockAt(now), Range: days.Shown()}
	workers := newFanOut(ctx, c)
	sent := askAll(workers, worker.OpDay, across.DayQuestion{Days: days, Zone: args.TimeZone, Calendars: args.Calendars})
	for _, answer := range oneForEachApp(sent) {
		if _, err := answer.wait(); len(args.Calendars) > 0 && fault.Is(err, fault.NotFound, fault.Ambiguous) {
			return day, err
		}
		day.Add(answer.answerOrGap().Parts)
	}
	day.Coverage = workers.coverage(now.Location())
	for share := 160; share > 0 && shape.SizeOf(day) > c.MaxResultChars; share = share * 3 / 4 {
		day.Shorten(share)
	}
	return day, nil
}

// oneForEachApp chooses among an app's agents: a later one answers, unless it fails or leaves the answer to the earlier.
func oneForEachApp(sent []*pending[across.DayAnswer]) []*pending[across.DayAnswer] {
	var chosen []*pending[across.DayAnswer]
	for _, next := range sent {
		earlier := slices.IndexFunc(chosen, func(p *pending[across.DayAnswer]) bool { return p.app == next.app })
		if earlier < 0 {
			chosen = append(chosen, next)
			continue
		}
		if answer, err := next.wait(); err == nil && !answer.Passes {
			chosen[earlier] = next
		}
	}
	return chosen
}

func daysOf(args dayArgs, now time.Time) (dates.Range, error) {
	days, err := dates.ParseDays(args.Date, args.Until, now)
	if err != nil {
		return dates.Range{}, err
	}
	if dates.DaysBetween(days.Since, days.Until) > longestRange {
		return days, fault.New(fault.InvalidInput, "A range can have %d days at most.", longestRange).WithFix("Ask for a shorter one, or use the apps' own tools.")
	}
	return days, days.Check()
}
