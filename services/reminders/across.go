package reminders

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/macos/osa"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// sortedReminders lists the reminders in the order of reminders_read, without those that macOS failed to hand over.
func (s service) sortedReminders(ctx context.Context, call worker.Call, q query) (visibleData, across.Coverage, error) {
	v, err := s.fetch(ctx, call, "", q)
	v, coverage := v.sortedAndCovered()
	return v, coverage, err
}

// remindersToSearch is sortedReminders for a search. In a large store that comes from memory.
func (s service) remindersToSearch(ctx context.Context, call worker.Call, q query) (visibleData, across.Coverage, error) {
	if !s.watch.IsLarge() {
		return s.sortedReminders(ctx, call, q)
	}
	held, staleGaps, err := s.watch.Current(ctx)
	if err != nil {
		return visibleData{}, across.Coverage{}, err
	}
	v := visibleData{Calendars: s.store.Visible(held.Calendars, call.Rights), callZones: macZones(call.Now), asOf: dates.Time(held.ReadAt)}
	for _, one := range held.Items {
		if !v.hides(one.Item) && (q.Completed || !one.Item.Completed) {
			v.reminders = append(v.reminders, one.Item)
		}
	}
	v, coverage := v.sortedAndCovered()
	coverage.Incomplete = append(coverage.Incomplete, staleGaps...)
	return v, coverage, nil
}

func (v visibleData) sortedAndCovered() (visibleData, across.Coverage) {
	unreadable := eventkit.UnreadableCounts{}
	for _, r := range v.reminders {
		unreadable.Add(r.Unreadable)
	}
	v.reminders = slices.DeleteFunc(v.reminders, func(r reminder) bool { return r.Unreadable.IsWholeItem() })
	v.sort(v.reminders)
	return v, across.Coverage{AsOf: v.asOf, Incomplete: unreadable.Gaps("reminder")}
}

// brief leaves out the notes, and what reminders_read can add.
func (v visibleData) brief(r reminder) result.BriefReminder {
	r.Rules = nil // their next dates are slow to work out, and not shown
	whole := v.resultOf(r)
	return result.BriefReminder{
		ID: whole.ID, Title: whole.Title, List: whole.List, Due: whole.Due, Overdue: whole.Overdue, DaysOverdue: whole.DaysOverdue,
		Priority: whole.Priority, CompletedAt: whole.CompletedAt, Origin: whole.Origin,
	}
}

func (s service) day(ctx context.Context, call worker.Call, question across.DayQuestion) (across.DayAnswer, error) {
	days := question.Days
	var open, completed visibleData
	var openCoverage, completedCoverage across.Coverage
	var reads errgroup.Group
	reads.Go(func() (err error) {
		defer wire.Recover(&err)
		open, openCoverage, err = s.sortedReminders(ctx, call, query{Open: true, DueWithin: withMargin(dates.Range{Until: days.Until})})
		return err
	})
	reads.Go(func() (err error) {
		defer wire.Recover(&err)
		completed, completedCoverage, err = s.sortedReminders(ctx, call, query{Completed: true, CompletedSince: days.Since.Unix()})
		return err
	})
	if err := reads.Wait(); err != nil {
		return across.DayAnswer{}, err
	}

	open.now = question.Now(call.Now)
	completed.now = open.now
	found := result.DayReminders{Due: []result.BriefReminder{}, Overdue: []result.BriefReminder{}, Completed: []result.BriefReminder{}}
	for _, r := range open.reminders {
		switch {
		case open.dueIn(r.Due, days):
			found.Due = append(found.Due, open.brief(r))
		case open.overdue(r.fields) && open.momentInCallZone(r.Due).Time.Before(days.Since):
			found.Overdue = append(found.Overdue, open.brief(r))
		}
	}
	for _, r := range completed.reminders {
		if days.Contains(time.Unix(r.CompletedAt, 0)) {
			found.Completed = append(found.Completed, completed.brief(r))
		}
	}
	answer := across.DayAnswer{Parts: result.DayParts{Reminders: found}}
	answer.Parts.Shorten(result.WholeShare)
	answer.AsOf = cmp.Or(openCoverage.AsOf, completedCoverage.AsOf)
	answer.Incomplete = slices.Concat(openCoverage.Incomplete, completedCoverage.Incomplete)
	return answer, nil
}

func (s service) search(ctx context.Context, call worker.Call, question across.SearchQuestion) (across.SearchAnswer, error) {
	v, coverage, err := s.remindersToSearch(ctx, call, query{Open: true, Completed: true})
	if err != nil {
		return across.SearchAnswer{}, err
	}
	list := slices.DeleteFunc(v.reminders, func(r reminder) bool { return !question.Admits(v.dateOf(r)) })
	found := s.words.Search(rank.ItemsOf(list, v.describe), rank.Ask(question.Query, call.Now))
	answer := question.Answer(found, func(number int) across.Shown { return v.hit(list[number]) })
	answer.Coverage = coverage
	return answer, nil
}

// describe gives what a search looks at, as in fetch.js.
func (zones callZones) describe(r reminder, item *rank.Item) {
	item.Add(rank.Title, "title", r.Title)
	item.Add(rank.Text, "notes", r.Notes)
	item.Add(rank.Detail, "location", r.place().Title)
	item.When = zones.dateOf(r)
}

// dateOf is when the reminder was completed, or else is due. It is zero for neither.
func (zones callZones) dateOf(r reminder) time.Time {
	switch {
	case r.CompletedAt != 0:
		return time.Unix(r.CompletedAt, 0)
	case r.Due.isSet():
		return zones.momentInCallZone(r.Due).Time
	}
	return time.Time{}
}

func (v visibleData) hit(r reminder) across.Shown {
	brief := v.brief(r)
	state := ""
	if r.Completed {
		state = "completed"
	}
	return across.Shown{ID: r.ID, Title: r.Title, Date: cmp.Or(brief.CompletedAt, brief.Due), Details: []string{brief.List, state}, FromOthers: brief.FromOthers}
}

// mentioning finds the open reminders about someone: first those with the whole name.
func (s service) mentioning(ctx context.Context, call worker.Call, who across.Person) (across.PersonAnswer, error) {
	filter := eventkit.PrefilterForNames(append(who.ShortNames(), who.Name)...)
	v, coverage, err := s.remindersToSearch(ctx, call, query{Open: true, Prefilter: filter})
	if err != nil {
		return across.PersonAnswer{}, err
	}
	var named, mentioned []reminder
	for _, r := range v.reminders {
		switch {
		case who.IsNamedIn(r.Title, r.Notes):
			named = append(named, r)
		case who.IsMentionedIn(r.Title, r.Notes):
			mentioned = append(mentioned, r)
		}
	}
	best, _ := tool.Select(slices.Concat(named, mentioned), 0, result.ItemsOfPerson)
	found := []result.BriefReminder{}
	for _, r := range best {
		brief := v.brief(r)
		brief.Notes, brief.NotesCut = excerpt.Cut(r.Notes, eventkit.NotesInList)
		found = append(found, brief)
	}
	return across.PersonAnswer{Parts: result.PersonParts{Reminders: found}, Coverage: coverage}, nil
}

func (s service) open(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	v, err := s.fetch(ctx, call, "", query{ID: id})
	if err != nil {
		return result.Opened{}, err
	}
	shown := v.resultOf(*v.byID)
	opened := result.Opened{ID: shown.ID, Title: shown.Title, Origin: tool.Others(shown.FromOthers, "title")}
	return opened, osa.ShowLink(ctx, "com.apple.reminders", "x-apple-reminderkit://REMCDReminder/"+url.PathEscape(shown.ID))
}
