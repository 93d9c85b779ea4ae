package front

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"kairos/shared/clock"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/fold"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
)

type contextArgs struct {
	Person  string `json:"person" help:"A name or an address"`
	EventID string `json:"event_id" help:"Instead: everyone in this event"`
}

type contextResult struct {
	tool.Clock
	Event  *event   `json:"event,omitempty"`
	People []person `json:"people"`
	coverage
}

type person struct {
	// Contact has no id for someone without a card.
	Contact     contact    `json:"contact"`
	LastMeeting *event     `json:"last_meeting,omitempty"`
	NextMeeting *event     `json:"next_meeting,omitempty"`
	Mail        []message  `json:"mail"`
	Notes       []note     `json:"notes"`
	Reminders   []reminder `json:"reminders"`
}

const itemsOfPerson = 5

func contextTool() ownTool {
	return reading(tool.Def{
		Name: "kairos_context", Title: "Prepare for a person or meeting", Example: `{"person":"Ines"}`,
		Description: "For a person, or each attendee of an event: their card, the last and next meeting, recent mail, notes and open reminders.",
	}, (*caller).context)
}

func (c *caller) context(ctx context.Context, args contextArgs) (contextResult, error) {
	now, s := clock.Now(), c.newSurvey(ctx)
	result := contextResult{Clock: tool.ClockAt(now)}
	var cards []contact
	var err error
	switch {
	case (args.Person == "") == (args.EventID == ""):
		err = fault.New(fault.InvalidInput, "kairos_context needs either person or event_id.").WithFix(`For example: {"person":"Ines"}`)
	case args.Person != "":
		cards, err = s.cardOf(args.Person)
	default:
		result.Event, cards, err = s.attendeesOf(args.EventID)
	}
	if err != nil {
		return result, err
	}
	s.giveUp = time.Now().Add(patience)
	result.People = make([]person, len(cards))
	var all sync.WaitGroup
	for i, card := range cards {
		all.Go(func() { result.People[i] = s.around(card, now) })
	}
	all.Wait()
	result.coverage = s.coverage()
	for most := itemsOfPerson - 1; most > 0 && size(rawjson.Of(result)) > c.MaxResultChars; most-- {
		for i, p := range result.People {
			result.People[i].Mail, result.People[i].Notes, result.People[i].Reminders = first(p.Mail, most), first(p.Notes, most), first(p.Reminders, most)
		}
	}
	return result, nil
}

func (s *survey) around(card contact, now time.Time) person {
	day := func(days int) string { return dates.Day(dates.DayStart(now, days)) }
	if card.Name = strings.TrimSpace(card.Name); card.Name == "" {
		return person{Contact: card, Mail: []message{}, Notes: []note{}, Reminders: []reminder{}}
	}
	var meetings, mails []*pending
	for _, term := range append(card.addresses(), card.Name) {
		meetings = append(meetings, s.ask("calendar_read", query{Search: term, Since: day(-365), Until: day(365), Limit: 2000}))
	}
	senders := card.addresses()
	if senders == nil {
		senders = []string{card.Name}
	}
	for _, address := range senders {
		mails = append(mails, s.ask("mail_search", query{From: address, Since: day(-365), Limit: itemsOfPerson}))
	}
	// People are written down by their first name, so that is tried after the whole one.
	given, _, _ := strings.Cut(card.Name, " ")
	var notes, reminders []*pending
	short := cmp.Or(card.Nickname, given)
	for _, name := range slices.Compact([]string{card.Name, short}) {
		notes = append(notes, s.ask("notes_search", query{Query: name, Limit: 50}))
		reminders = append(reminders, s.ask("reminders_read", query{Search: name, Limit: 200}))
	}

	p := person{Contact: card}
	events := gather(meetings, func(f found) []event { return f.Events }, func(e event) string { return e.ID })
	slices.SortFunc(events, func(a, b event) int { return timeOf(a.Start, now).Compare(timeOf(b.Start, now)) })
	for _, e := range slices.DeleteFunc(events, func(e event) bool { return !e.happens() || !card.isIn(e) }) {
		if timeOf(e.Start, now).Before(now) {
			p.LastMeeting = new(e.brief())
		} else if p.NextMeeting == nil {
			p.NextMeeting = new(e.brief())
		}
	}
	p.Mail = gather(mails, func(f found) []message { return f.Messages }, func(m message) string { return m.ID })
	slices.SortFunc(p.Mail, func(a, b message) int { return timeOf(b.Date, now).Compare(timeOf(a.Date, now)) })
	p.Mail = first(p.Mail, itemsOfPerson)
	lacks := func(texts ...string) bool {
		return !names(card.Name, texts...) && !names(short, texts...) && !names(given, texts...)
	}
	p.Notes = gather(notes, func(f found) []note { return f.Notes }, func(n note) string { return n.ID })
	p.Notes = first(slices.DeleteFunc(p.Notes, func(n note) bool { return lacks(n.Title, n.Snippet) }), itemsOfPerson)
	p.Reminders = gather(reminders, func(f found) []reminder { return f.Reminders }, func(r reminder) string { return r.ID })
	p.Reminders = first(slices.DeleteFunc(p.Reminders, func(r reminder) bool { return lacks(r.Title, r.Notes) }), itemsOfPerson)
	return p
}

// names is stricter than a search, which finds Ines in "business": it wants whole words,
// in scripts that have spaces.
func names(name string, texts ...string) bool {
	split := func(text string) []string {
		return strings.FieldsFunc(fold.Text(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	}
	text := strings.Join(texts, " ")
	words := split(text)
	return !slices.ContainsFunc(split(name), func(part string) bool {
		if strings.ContainsFunc(part, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }) {
			return !fold.NewQuery(part).Matches(text)
		}
		return !slices.Contains(words, part)
	})
}

// isIn reports that the person is invited to an event that a search found, or named in one with a time.
func (c contact) isIn(e event) bool {
	return e.MoreAttendees > 0 || !e.AllDay && names(c.Name, e.Title) || slices.ContainsFunc(e.invited(), func(who attendee) bool {
		return slices.Contains(c.addresses(), strings.ToLower(who.Address)) || names(c.Name, who.Name)
	})
}

// gather joins the items of several reads, each once.
func gather[T any](reads []*pending, items func(found) []T, id func(T) string) (all []T) {
	for _, read := range reads {
		all = append(all, items(read.get())...)
	}
	return distinct(all, id)
}
