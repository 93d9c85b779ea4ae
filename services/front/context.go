package front

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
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
	p := person{Contact: card, Mail: []message{}, Notes: []note{}, Reminders: []reminder{}}
	if strings.TrimSpace(card.Name) == "" {
		return p
	}
	for _, collect := range []func(){p.askMeetings(s, now), p.askMail(s, now), p.askMentions(s)} {
		collect()
	}
	return p
}

func (p *person) askMeetings(s *survey, now time.Time) func() {
	var reads []*pending
	for _, term := range append(p.Contact.addresses(), p.Contact.Name) {
		reads = append(reads, s.ask("calendar_read", query{Search: term, Since: dates.Day(dates.DayStart(now, -365)), Until: dates.Day(dates.DayStart(now, 365)), Limit: 2000}))
	}
	return func() {
		events := gather(reads, func(f found) []event { return f.Events }, func(e event) string { return e.ID })
		slices.SortFunc(events, func(a, b event) int { return timeOf(a.Start, now).Compare(timeOf(b.Start, now)) })
		for _, e := range slices.DeleteFunc(events, func(e event) bool { return !e.happens() || !p.Contact.isIn(e) }) {
			if timeOf(e.Start, now).Before(now) {
				p.LastMeeting = new(e.brief())
			} else if p.NextMeeting == nil {
				p.NextMeeting = new(e.brief())
			}
		}
	}
}

// askMail looks for mail to the person only among what was sent, since recipients are slow to read.
func (p *person) askMail(s *survey, now time.Time) func() {
	terms, since := p.Contact.addresses(), dates.Day(dates.DayStart(now, -365))
	if terms == nil {
		terms = []string{p.Contact.Name}
	}
	var reads []*pending
	for _, term := range terms {
		sent := s.ask("mail_search", query{To: term, Mailbox: "sent", Since: since, Limit: itemsOfPerson})
		sent.optional = true
		// A search finds ines@ in martines@ too, so it is asked for more than is shown.
		reads = append(reads, s.ask("mail_search", query{From: term, Since: since, Limit: 4 * itemsOfPerson}), sent)
	}
	return func() {
		all := gather(reads, func(f found) []message { return f.Messages }, func(m message) string { return m.ID })
		all = slices.DeleteFunc(all, func(m message) bool { return p.Contact.isMistakenIn(append([]string{m.From}, m.To...)) })
		slices.SortFunc(all, func(a, b message) int { return timeOf(b.Date, now).Compare(timeOf(a.Date, now)) })
		p.Mail = first(all, itemsOfPerson)
	}
}

// isMistakenIn reports that one of the person's addresses occurs among these, but only inside a longer one.
func (c contact) isMistakenIn(parties []string) bool {
	text := strings.ToLower(strings.Join(parties, " "))
	words := strings.FieldsFunc(text, func(r rune) bool { return r == '<' || r == '>' || r == ' ' })
	return slices.ContainsFunc(c.addresses(), func(address string) bool { return strings.Contains(text, address) }) &&
		!slices.ContainsFunc(c.addresses(), func(address string) bool { return slices.Contains(words, address) })
}

// askMentions tries the first name after the whole one, since people are written down by it.
func (p *person) askMentions(s *survey) func() {
	name := strings.TrimSpace(p.Contact.Name)
	given, _, _ := strings.Cut(name, " ")
	short := cmp.Or(p.Contact.Nickname, given)
	var inNotes, inReminders []*pending
	for _, term := range slices.Compact([]string{name, short}) {
		inNotes = append(inNotes, s.ask("notes_search", query{Query: term, Limit: 50}))
		inReminders = append(inReminders, s.ask("reminders_read", query{Search: term, Limit: 200}))
	}
	lacks := func(texts ...string) bool { return !names(short, texts...) && !names(given, texts...) }
	return func() {
		notes := gather(inNotes, func(f found) []note { return f.Notes }, func(n note) string { return n.ID })
		p.Notes = first(slices.DeleteFunc(notes, func(n note) bool { return lacks(n.Title, n.Snippet) }), itemsOfPerson)
		reminders := gather(inReminders, func(f found) []reminder { return f.Reminders }, func(r reminder) string { return r.ID })
		p.Reminders = first(slices.DeleteFunc(reminders, func(r reminder) bool { return lacks(r.Title, r.Notes) }), itemsOfPerson)
	}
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
