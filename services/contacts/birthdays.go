package contacts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/shared/dates"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type birthdaysArgs struct {
	Days   int `json:"days" default:"30" max:"366" is:"clamped" help:"How far ahead; 0 is today"`
	Limit  int `json:"limit" default:"200" max:"100000"`
	Offset int `json:"offset"`
}

type birthdaysResult struct {
	tool.Clock
	tool.Selection
	Birthdays  []comingBirthday `json:"birthdays"`
	AsOf       string           `json:"as_of"`
	Incomplete []tool.Gap       `json:"incomplete,omitempty"`
}

type comingBirthday struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Date      string `json:"date"`
	Next      string `json:"next"`
	DaysUntil int    `json:"days_until"`
	Turning   int    `json:"turning,omitempty"`
}

func (s service) birthdaysTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "contacts_birthdays", Title: "Coming birthdays", Example: `{"days":14}`,
		Description: "Birthdays from today on, soonest first. turning is absent when the year is unknown.",
	}, s.birthdays)
}

func (s service) birthdays(ctx context.Context, call worker.Call, args birthdaysArgs) (birthdaysResult, error) {
	all, asOf, err := s.visible(ctx, call)
	var coming []comingBirthday
	places := map[[2]string][]int{}
	for _, c := range all.cards {
		if c.Birthday == nil {
			continue
		}
		next := c.Birthday.next(call.Now)
		one := comingBirthday{ID: c.ID, Name: c.Name, Date: fmt.Sprintf("%02d-%02d", c.Birthday.Month, c.Birthday.Day), Next: dates.Day(next), DaysUntil: dates.DaysBetween(call.Now, next)}
		if c.Birthday.Year != 0 {
			one.Turning = max(0, next.Year()-c.Birthday.Year)
		}
		// Linked cards show as two. Namesakes born in different years are two people.
		person := [2]string{c.name, one.Date}
		twin := slices.IndexFunc(places[person], func(at int) bool { return coming[at].Turning == one.Turning || coming[at].Turning*one.Turning == 0 })
		if twin >= 0 {
			at := places[person][twin]
			coming[at].Turning = max(coming[at].Turning, one.Turning)
		} else if one.DaysUntil <= args.Days {
			places[person], coming = append(places[person], len(coming)), append(coming, one)
		}
	}
	slices.SortStableFunc(coming, func(a, b comingBirthday) int { return cmp.Compare(a.DaysUntil, b.DaysUntil) })
	result := birthdaysResult{Clock: tool.ClockAt(call.Now), AsOf: dates.Time(asOf), Incomplete: all.gaps("ids", "name", "birthDate")}
	result.Birthdays, result.Selection = tool.Select(coming, args.Offset, args.Limit)
	return result, err
}

// next is the birthday's next day, today included. 29 February falls on the 28th in other years.
func (b birthday) next(now time.Time) time.Time {
	for year := now.Year(); ; year++ {
		day := time.Date(year, time.Month(b.Month), b.Day, 0, 0, 0, 0, time.UTC)
		if day.Day() != b.Day {
			day = day.AddDate(0, 0, -1)
		}
		if dates.DaysBetween(now, day) >= 0 {
			return day
		}
	}
}
