package front

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"kairos/shared/clock"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/fold"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
)

type contextArgs struct {
	Person  string `json:"person" help:"A name or an address"`
	EventID string `json:"event_id" help:"Instead: everyone in this event"`
}

type contextResult struct {
	tool.Clock
	Event      *event     `json:"event,omitempty"`
	People     []person   `json:"people"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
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

const (
	mostPeople    = 10
	itemsOfPerson = 5
)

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
	result.Incomplete = s.incomplete()
	for most := itemsOfPerson - 1; most > 0 && size(rawjson.Of(result)) > c.MaxResultChars; most-- {
		for i, p := range result.People {
			result.People[i].Mail, result.People[i].Notes, result.People[i].Reminders = first(p.Mail, most), first(p.Notes, most), first(p.Reminders, most)
		}
	}
	return result, nil
}

func (c contact) addresses() (all []string) {
	for _, e := range c.Emails {
		if address := strings.ToLower(e.Address); !slices.Contains(all, address) {
			all = append(all, address)
		}
	}
	return all
}

// joined makes one card of those with the same name, unless they name different firms.
func joined(cards []contact) (people []contact) {
	for _, card := range cards {
		at := slices.IndexFunc(people, func(p contact) bool {
			return fold.Name(p.Name) == fold.Name(card.Name) && (p.Organization == card.Organization || p.Organization == "" || card.Organization == "")
		})
		if at < 0 {
			people = append(people, card)
			continue
		}
		people[at].Emails, people[at].Phones = append(people[at].Emails, card.Emails...), append(people[at].Phones, card.Phones...)
		people[at].Organization = cmp.Or(people[at].Organization, card.Organization)
	}
	return people
}

// byAddress finds the card with exactly this address, and that person's other cards.
func (s *survey) byAddress(who attendee) contact {
	address := strings.ToLower(who.Address)
	has := func(c contact) bool { return slices.Contains(c.addresses(), address) }
	if address != "" {
		cards := s.ask("contacts_search", query{Query: address, Limit: 50}).get().Contacts
		if at := slices.IndexFunc(cards, has); at >= 0 {
			namesakes := joined(append(s.ask("contacts_search", query{Query: cards[at].Name, Limit: 50}).get().Contacts, cards[at]))
			card := namesakes[slices.IndexFunc(namesakes, has)]
			seen := map[string]bool{}
			card.Emails = slices.DeleteFunc(card.Emails, func(e email) bool { defer func() { seen[e.Address] = true }(); return seen[e.Address] })
			card.Phones = slices.Compact(card.Phones)
			return card
		}
	}
	stranger := contact{Name: cmp.Or(who.Name, address)}
	if address != "" {
		stranger.Emails = []email{{Address: address}}
	}
	return stranger
}

func (s *survey) cardOf(who string) ([]contact, error) {
	if parsed, err := mail.ParseAddress(who); err == nil {
		return []contact{s.byAddress(attendee{Name: parsed.Name, Address: parsed.Address})}, nil
	}
	cards := joined(s.ask("contacts_search", query{Query: who, Limit: 200}).get().Contacts)
	words := fold.NewQuery(who)
	// The closest kind of match decides: the whole name, whole words of it, then parts.
	for _, matches := range []func(name string) bool{
		func(name string) bool { return name == fold.Name(who) },
		func(name string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(strings.Fields(name), word) })
		},
		func(name string) bool { return words.MatchesFolded(name) },
	} {
		if closest := slices.DeleteFunc(slices.Clone(cards), func(c contact) bool { return !matches(fold.Name(c.Name)) && !matches(fold.Name(c.Nickname)) }); len(closest) > 0 {
			cards = closest
			break
		}
	}
	switch len(cards) {
	case 0:
		return []contact{{Name: who}}, nil
	case 1:
		return cards, nil
	}
	ambiguous := fault.New(fault.Ambiguous, "%d people match %s.", len(cards), plain.Quote(who))
	var described []string
	for _, card := range first(cards, 20) {
		candidate := card.ID
		if len(card.Emails) > 0 {
			candidate = card.Emails[0].Address
		}
		ambiguous.Candidates = append(ambiguous.Candidates, candidate)
		described = append(described, fmt.Sprintf("%s (%s)", candidate, strings.TrimSuffix(card.Name+", "+card.Organization, ", ")))
	}
	return nil, ambiguous.WithFix("Ask the user who is meant, and pass one of: %s.", strings.Join(described, "; "))
}

func (s *survey) attendeesOf(id string) (*event, []contact, error) {
	if _, _, err := s.prepare("calendar_read", nil); err != nil {
		return nil, nil, err
	}
	answer, err := s.ask("calendar_read", query{ID: id}).result()
	if err != nil {
		return nil, nil, err
	}
	if len(answer.Events) == 0 {
		return nil, nil, fault.New(fault.NotFound, "There is no event with this id.")
	}
	meeting := answer.Events[0]
	invited := meeting.Attendees
	if meeting.Organizer != nil {
		invited = append(invited, *meeting.Organizer)
	}
	seen := map[string]bool{}
	var cards []contact
	for _, who := range invited {
		key := strings.ToLower(cmp.Or(who.Address, who.Name))
		skip := seen[key] || who.IsMe || key == ""
		if seen[key] = true; skip {
			continue
		}
		if len(cards) == mostPeople {
			s.note(tool.Gap{What: "people", Why: fmt.Sprintf("Only the first %d attendees are looked up. Ask for others with person.", mostPeople)})
			break
		}
		card := s.byAddress(who)
		if card.ID == "" {
			card.Origin = tool.Others(meeting.FromOthers, "name", "emails")
		}
		for _, address := range card.addresses() {
			seen[address] = true
		}
		cards = append(cards, card)
	}
	notes := plain.Shorten(meeting.Notes, 1000)
	meeting = meeting.brief()
	meeting.Notes = notes
	return &meeting, cards, nil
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
	invited := e.Attendees
	if e.Organizer != nil {
		invited = append(slices.Clone(invited), *e.Organizer)
	}
	return e.MoreAttendees > 0 || !e.AllDay && names(c.Name, e.Title) || slices.ContainsFunc(invited, func(who attendee) bool {
		return slices.Contains(c.addresses(), strings.ToLower(who.Address)) || names(c.Name, who.Name)
	})
}

// gather joins the items of several reads, each once.
func gather[T any](reads []*pending, items func(found) []T, id func(T) string) (all []T) {
	seen := map[string]bool{}
	for _, read := range reads {
		for _, item := range items(read.get()) {
			if !seen[id(item)] {
				seen[id(item)], all = true, append(all, item)
			}
		}
	}
	return all
}
