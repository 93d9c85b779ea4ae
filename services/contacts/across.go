package contacts

import (
	"context"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/osa"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/worker"
)

func (s service) day(ctx context.Context, call worker.Call, question across.DayQuestion) (across.DayAnswer, error) {
	all, asOf, err := s.visible(ctx, call, forOverview)
	if err != nil {
		return across.DayAnswer{}, err
	}
	in := func(days dates.Range) []result.BriefBirthday {
		found := []result.BriefBirthday{}
		for _, b := range all.birthdaysIn(days, question.Now(call.Now)) {
			found = append(found, result.BriefBirthday{ID: b.ID, Name: b.Name, Date: b.Date, DaysUntil: b.DaysUntil, Turning: b.Turning})
		}
		return found
	}
	parts := result.DayParts{Birthdays: in(question.Days)}
	parts.Ahead.Birthdays = append(parts.Ahead.Birthdays, in(question.Ahead(call.Now))...)
	parts.Shorten(result.WholeShare)
	return across.DayAnswer{Parts: parts, Coverage: across.Coverage{AsOf: dates.Time(asOf), Incomplete: all.birthdayGaps()}}, nil
}

func (s service) searchAcross(ctx context.Context, call worker.Call, question across.SearchQuestion) (across.SearchAnswer, error) {
	// A card has no date, so it lies in no range.
	if !question.Admits(time.Time{}) {
		return across.SearchAnswer{}, nil
	}
	all, asOf, err := s.visible(ctx, call, forOverview)
	if err != nil {
		return across.SearchAnswer{}, err
	}
	matches := all.matchingAnywhere(question.Query)
	list := all.after(matches)
	answer := question.Answer(s.rank(list, len(matches), question.Query, call.Now), func(number int) across.Shown {
		c := list[number]
		details := append([]string{c.Organization}, c.emailAddresses()...)
		for _, phone := range c.Phones {
			details = append(details, phone.Number)
		}
		return across.Shown{ID: c.ID, Title: c.Name, Details: details}
	})
	answer.Coverage = across.Coverage{AsOf: dates.Time(asOf), Incomplete: all.gaps()}
	return answer, nil
}

// emailAddresses are in lower case, each once.
func (c card) emailAddresses() (all []string) {
	for _, email := range c.Emails {
		all = list.AddNew(all, strings.ToLower(email.Address))
	}
	return all
}

func (c card) brief() result.BriefContact {
	brief := result.BriefContact{ID: c.ID, Name: c.Name, Nickname: c.Nickname, Organization: c.Organization, JobTitle: c.JobTitle}
	for _, phone := range c.Phones {
		brief.Phones = append(brief.Phones, result.BriefPhone{Label: phone.Label, Number: phone.Number})
	}
	for _, email := range c.Emails {
		brief.Emails = append(brief.Emails, result.BriefEmail{Label: email.Label, Address: email.Address})
	}
	return brief
}

var showScript = osa.Read[string, string]("show", osa.Columns, osa.From(&scripts, "show"))

var errNoCard = fault.New(fault.NotFound, "There is no card with this id.").WithFix("Find it again with contacts_search.")

// open selects the card by script, since a link only opens a closed Contacts.
func (s service) open(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	if !call.Rights.SeesAll(app) {
		_, found, _, err := s.lookUp(ctx, call, func(book addressBook) []card {
			return list.Keep(book.cards, func(c card) bool { return c.ID == id })
		})
		if err != nil {
			return result.Opened{}, err
		}
		if len(found) == 0 {
			return result.Opened{}, errNoCard
		}
	}
	name, err := showScript.Run(ctx, s.contacts, id)
	if err == nil {
		s.contacts.HandOver()
	}
	return result.Opened{ID: id, Title: name}, err
}
