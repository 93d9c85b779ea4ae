package contacts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type birthdaysArgs struct {
	Days   int    `json:"days" default:"30" max:"366" is:"clamped" help:"How far ahead; 0 is today"`
	Since  string `json:"since" help:"Default: today"`
	Until  string `json:"until" help:"Inclusive; instead of days"`
	Limit  int    `json:"limit" default:"200" max:"100000"`
	Offset int    `json:"offset"`
}

func (s service) birthdaysTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "contacts_birthdays", Title: "Coming birthdays", FromMemory: true, Example: `{"days":14}`,
		Description: "Each person's next birthday, soonest first. turning is absent when the year is unknown.",
	}, s.birthdays)
}

func (s service) birthdays(ctx context.Context, call worker.Call, args birthdaysArgs) (result.Birthdays, error) {
	days, err := args.days(call.Now)
	if err != nil {
		return result.Birthdays{}, err
	}
	all, asOf, err := s.visible(ctx, call, forOverview)
	if err != nil {
		return result.Birthdays{}, err
	}
	coming := all.birthdaysIn(days, call.Now)
	found := result.Birthdays{Clock: tool.ClockAt(call.Now), Range: days.Shown(), AsOf: dates.Time(asOf), Incomplete: all.birthdayGaps()}
	found.Birthdays, found.Selection = tool.Select(coming, args.Offset, args.Limit)
	return found, nil
}

// days are whole ones. A period as since, such as "this month", needs no until.
func (args birthdaysArgs) days(now time.Time) (dates.Range, error) {
	span, err := dates.ParseRangeAhead(cmp.Or(args.Since, "today"), args.Until, now)
	end := cmp.Or(span.Until, dates.EndOfPeriodOrToday(args.Since, now), dates.DayStart(span.Since, args.Days+1))
	return dates.Range{Since: dates.DayStart(span.Since, 0), Until: dates.DayStart(end.Add(-1), 1)}, err
}

func (b addressBook) birthdayGaps() []tool.Gap { return b.gaps("ids", "name", "birthDate") }

// birthdaysIn gives each person's first birthday in a range of whole days, soonest first.
func (b addressBook) birthdaysIn(days dates.Range, now time.Time) (found []result.Birthday) {
	for _, person := range b.withBirthday() {
		day := person.nextBirthday(days.Since)
		if dates.DaysBetween(day, days.Until) <= 0 {
			continue
		}
		birthday := result.Birthday{
			ID: person.id, Name: person.name, Date: fmt.Sprintf("%02d-%02d", person.Month, person.Day),
			Next: dates.Day(day), DaysUntil: dates.DaysBetween(now, day),
		}
		if person.Year != 0 {
			birthday.Turning = max(0, day.Year()-person.Year)
		}
		found = append(found, birthday)
	}
	slices.SortStableFunc(found, func(a, b result.Birthday) int { return cmp.Compare(a.DaysUntil, b.DaysUntil) })
	return found
}

type personWithBirthday struct {
	id, name string
	result.BirthDate
}

// withBirthday lists each person once, though linked cards show as two. Namesakes born in
// different years are two people.
func (b addressBook) withBirthday() (people []*personWithBirthday) {
	type nameAndDay struct {
		name       string
		month, day int
	}
	namesakes := map[nameAndDay][]*personWithBirthday{}
	for _, c := range b.cards {
		born := c.Birthday
		if born == nil {
			continue
		}
		key := nameAndDay{c.name, born.Month, born.Day}
		yearFits := func(p *personWithBirthday) bool { return p.Year == born.Year || p.Year == 0 || born.Year == 0 }
		if at := slices.IndexFunc(namesakes[key], yearFits); at >= 0 {
			known := namesakes[key][at]
			known.Year = cmp.Or(known.Year, born.Year)
			continue
		}
		person := &personWithBirthday{c.ID, c.Name, *born}
		namesakes[key] = append(namesakes[key], person)
		people = append(people, person)
	}
	return people
}

// nextBirthday can be the day of from itself. 29 February falls on the 28th in other years.
func (p personWithBirthday) nextBirthday(from time.Time) time.Time {
	for year := from.Year(); ; year++ {
		day := time.Date(year, time.Month(p.Month), p.Day, 0, 0, 0, 0, time.UTC)
		if day.Day() != p.Day {
			day = day.AddDate(0, 0, -1)
		}
		if dates.DaysBetween(from, day) >= 0 {
			return day
		}
	}
}
