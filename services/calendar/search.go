package calendar

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/text/fold"
	"kairos/shared/text/rank"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// A search without dates goes this far. Series have no end, so there is no "all time".
const (
	yearsBack  = 12
	yearsAhead = 5
)

// searched is the events that a search looks through, sorted by start.
type searched struct {
	visibleData
	across.Coverage
	span dates.Range
	// isPrefiltered says that some events which might come near were not read.
	isPrefiltered bool
}

// addTexts gives what a search looks at, as in fetch.js.
func (e event) addTexts(item *rank.Item) {
	item.Add(rank.Title, "title", e.Title)
	item.Add(rank.Detail, "location", e.Place.Title)
	item.Add(rank.Text, "notes", e.Notes)
	for _, who := range e.people() {
		item.Add(rank.Detail, "attendees", who.Name)
		item.Add(rank.Detail, "attendees", who.address())
	}
}

// toSearch gives all events of a span, for what comes near. Of a long span it gives only those that pass the prefilter.
func (s service) toSearch(ctx context.Context, call worker.Call, span dates.Range, query search.Query) (searched, error) {
	var filter *eventkit.Prefilter
	if span.Until.After(span.Since.AddDate(2, 0, 7)) {
		filter = s.prefilterFor(query)
	}
	v, coverage, err := s.eventsToSearch(ctx, call, span, filter)
	return searched{v, coverage, span, filter != nil}, err
}

// prefilterFor passes the events that may match, and those that may come near: with the start of a word.
// In a large store they must have that of every word, since years of the others would take many seconds.
func (s service) prefilterFor(query search.Query) *eventkit.Prefilter {
	filter := eventkit.PrefilterFor(query)
	starts := rank.Starts(query)
	switch {
	case filter == nil || starts == nil:
	case s.watch.IsLarge():
		filter.AnyOf = append(filter.AnyOf, starts)
	default:
		for _, start := range starts {
			filter.AnyOf = append(filter.AnyOf, fold.Query{start})
		}
	}
	return filter
}

// widen adds the events before or after the span that may match.
func (s service) widen(ctx context.Context, call worker.Call, in *searched, query search.Query, back, ahead bool) error {
	var spans []dates.Range
	if earliest := dates.DayStart(call.Now, 0).AddDate(-yearsBack, 0, 0); back && earliest.Before(in.span.Since) {
		spans = append(spans, dates.Range{Since: earliest, Until: in.span.Since})
		in.span.Since = earliest
	}
	if latest := dates.DayStart(call.Now, 0).AddDate(yearsAhead, 0, 0); ahead && latest.After(in.span.Until) {
		spans = append(spans, dates.Range{Since: in.span.Until, Until: latest})
		in.span.Until = latest
	}
	for _, span := range spans {
		filter := s.prefilterFor(query)
		in.isPrefiltered = in.isPrefiltered || filter != nil
		v, coverage, err := s.eventsIn(ctx, call, span, filter)
		if err != nil {
			return err
		}
		in.events = distinct(slices.Concat(in.events, v.events))
		in.Incomplete = append(in.Incomplete, coverage.Incomplete...)
	}
	in.sort(in.events)
	return nil
}

// matching divides the events into those that match and the others.
func (s service) matching(events []event, query search.Query) (matches, others []event) {
	numbers := s.words.Matching(rank.ItemsOf(events, event.addTexts), query)
	for number, e := range events {
		if _, isMatch := slices.BinarySearch(numbers, number); isMatch {
			matches = append(matches, e)
		} else {
			others = append(others, e)
		}
	}
	return matches, others
}

// rank orders the matches, and finds what is near among the others. Its numbers are those of the list.
func (s service) rank(zones callZones, matches, others []event, question rank.Question) (_ *rank.Found, list []event) {
	isOfMatch := map[string]bool{}
	for _, e := range matches {
		isOfMatch[e.ID] = true
	}
	others = slices.DeleteFunc(zones.oncePerSeries(others), func(e event) bool { return isOfMatch[e.ID] })
	list = slices.Concat(matches, others)
	return s.words.Search(rank.Items{Count: len(list), Describe: func(number int, item *rank.Item) {
		list[number].addTexts(item)
		item.When = zones.span(list[number].When).Since
		item.Rule = rank.NearOnly
		if number < len(matches) {
			item.Rule = rank.Match
		}
	}}, question), list
}

// oncePerSeries keeps, of sorted events, a series' next occurrence or else its last.
func (zones callZones) oncePerSeries(events []event) (kept []event) {
	type series struct{ id, title string }
	indexOf := map[series]int{}
	for _, e := range events {
		key := series{e.ID, e.Title}
		at, seen := indexOf[key]
		switch {
		case !e.isRecurring():
			kept = append(kept, e)
		case !seen:
			indexOf[key] = len(kept)
			kept = append(kept, e)
		case zones.hasStarted(kept[at]):
			kept[at] = e
		}
	}
	return kept
}

// search is Calendar's part of kairos_search.
func (s service) search(ctx context.Context, call worker.Call, question across.SearchQuestion) (across.SearchAnswer, error) {
	asked := rank.Ask(question.Query, call.Now)
	in, err := s.toSearch(ctx, call, question.Window, asked.Query)
	back, ahead := question.Asked.Since.IsZero(), question.Asked.Until.IsZero()
	// Years of a large calendar take seconds, which every search would wait for.
	isTooSlow := len(in.events) >= eventkit.ManyItems || s.watch.IsLarge()
	if err == nil && !isTooSlow {
		err = s.widen(ctx, call, &in, asked.Query, back, ahead)
	}
	if err != nil {
		return across.SearchAnswer{}, err
	}
	matches, others := s.matching(in.events, asked.Query)
	found, list := s.rank(in.callZones, in.oncePerSeries(matches), others, asked)
	answer := question.Answer(found, func(number int) across.Shown {
		e := in.resultOf(list[number])
		return across.Shown{ID: e.ID, Title: e.Title, Date: e.Start, Details: []string{e.Calendar, e.Location}, FromOthers: e.FromOthers}
	})
	answer.Searched = in.span
	if isTooSlow && (back || ahead) {
		answer.NotSearched = []string{in.beyond() + "; use calendar_read with search"}
	}
	answer.Coverage = in.Coverage
	return answer, nil
}

func (in searched) beyond() string {
	return fmt.Sprintf("events before %s or after %s", in.span.Since.Format(time.DateOnly), dates.DayStart(in.span.Until, -1).Format(time.DateOnly))
}

// readMatching is calendar_read with a search. Without dates, week is the coming one.
func (s service) readMatching(ctx context.Context, call worker.Call, zones callZones, week dates.Range, args readArgs) (result.Events, error) {
	asked := rank.Ask(args.Search, call.Now)
	isUndated := args.Date+args.Since+args.Until == ""
	var in searched
	var err error
	if isUndated {
		in, err = s.aroundNow(ctx, call, asked.Query, args.Calendar)
	} else {
		in, err = s.within(ctx, call, zones, week, asked.Query)
	}
	in.callZones = zones
	if err == nil && args.Calendar != "" {
		err = in.keepOnly(args.Calendar)
	}
	if err != nil {
		return result.Events{}, err
	}
	matches, others := s.matching(in.events, asked.Query)
	answer := result.Events{Clock: tool.ClockAt(zones.now), Range: in.span.Shown(), AsOf: in.AsOf, Incomplete: in.Incomplete}
	if isUndated {
		kept := zones.nextAndLast(matches, week)
		answer.OtherMatches = len(matches) - len(kept)
		matches = kept
		answer.NotSearched = []string{in.beyond() + ": give since and until"}
	}
	if in.isPrefiltered && len(matches) < rank.Rows && args.Offset == 0 {
		answer.NotSearched = append(answer.NotSearched, "some near matches, over so many years: give since and until at most two years apart")
	}
	found, list := s.rank(zones, matches, others, asked)
	show := func(e event, place rank.Place) result.Event {
		shown := shortened(in.resultOf(e))
		shown.Place = place.ForWholeRow(!shown.NotesCut && shown.MoreAttendees == 0)
		return shown
	}
	slices.Sort(found.Matches) // by start
	page, selection := tool.Select(found.Matches, args.Offset, args.Limit)
	answer.Selection = selection
	answer.Count = len(page)
	answer.Events = rank.Shown(found, list, page, show)
	answer.Near = rank.Shown(found, list, found.NearFor(args.Offset), show)
	return answer, nil
}

// within reads a span that the call named. A short one is read from EventKit, as any other read is.
func (s service) within(ctx context.Context, call worker.Call, zones callZones, span dates.Range, query search.Query) (searched, error) {
	if span.Until.After(span.Since.AddDate(0, 3, 0)) {
		return s.toSearch(ctx, call, span, query)
	}
	v, asOf, err := s.fetchRange(ctx, call, zones, withMargin(span))
	v.keepWithin(span)
	return searched{v, across.Coverage{AsOf: asOf, Incomplete: v.gaps(v.events)}, span, false}, err
}

// aroundNow reads a year back and ahead, and further on the side that has no match.
func (s service) aroundNow(ctx context.Context, call worker.Call, query search.Query, calendar string) (searched, error) {
	in, err := s.toSearch(ctx, call, across.PersonWindow(call.Now), query)
	if err == nil && calendar != "" {
		err = in.keepOnly(calendar)
	}
	if err != nil {
		return in, err
	}
	matches, _ := s.matching(in.events, query)
	hasLast := len(matches) > 0 && in.hasStarted(matches[0])
	hasNext := len(matches) > 0 && !in.hasStarted(matches[len(matches)-1])
	return in, s.widen(ctx, call, &in, query, !hasLast, !hasNext)
}

// nextAndLast keeps of sorted events those in the week, and for each title the next and the last.
func (zones callZones) nextAndLast(events []event, week dates.Range) (kept []event) {
	type side struct {
		title      string
		hasStarted bool
	}
	sideOf := func(e event) side { return side{fold.Name(e.Title), zones.hasStarted(e)} }
	nearest := map[side]int{}
	for number, e := range events {
		if _, seen := nearest[sideOf(e)]; !seen || zones.hasStarted(e) {
			nearest[sideOf(e)] = number
		}
	}
	for number, e := range events {
		if nearest[sideOf(e)] == number || zones.overlaps(e.When, week) {
			kept = append(kept, e)
		}
	}
	return kept
}
