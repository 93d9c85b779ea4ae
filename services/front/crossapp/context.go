package crossapp

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"strings"

	"kairos/services/front/caller"
	"kairos/services/front/shape"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type contextArgs struct {
	Person  string `json:"person" help:"A name, an address, or \"my mother\""`
	EventID string `json:"event_id" help:"Instead: everyone in this event"`
}

const mostPeople = 10

func contextTool() caller.Tool {
	return caller.ReadTool(tool.Def{
		Name: "kairos_context", Title: "Prepare for a person or meeting", FromMemory: true, Example: `{"person":"Ines"}`,
		Description: "For a person, or each attendee of an event: their card, the last and next meeting, recent mail, notes and open reminders.",
	}, prepare)
}

func prepare(ctx context.Context, c *caller.Caller, args contextArgs) (result.Context, error) {
	if (args.Person == "") == (args.EventID == "") {
		return result.Context{}, fault.New(fault.InvalidInput, "kairos_context needs either person or event_id.").WithFix(`For example: {"person":"Ines"}`)
	}
	found := result.Context{Clock: tool.ClockAt(clock.Now())}
	workers := newFanOut(ctx, c)
	var cards []result.BriefContact
	var near []string
	if args.Person != "" {
		identified, err := workers.identify(partyOf(args.Person))
		if err != nil {
			return found, err
		}
		near = identified.Near
		cards = append(cards, *cmp.Or(identified.Card, strangerOf(partyOf(args.Person))))
	} else {
		meeting, err := workers.meeting(args.EventID)
		if err != nil {
			return found, err
		}
		found.Event = &meeting.Event
		cards = workers.cardsOf(meeting)
	}
	found.People = workers.people(cards)
	found.Coverage = workers.coverage(clock.Now().Location())
	if args.Person != "" && isNobody(found.People[0]) {
		return found, nobody(args.Person, near, found.Incomplete)
	}
	for most := result.ItemsOfPerson; most > 0; most-- {
		for i := range found.People {
			found.People[i].Shorten(most)
		}
		if shape.SizeOf(found) <= c.MaxResultChars {
			break
		}
	}
	return found, nil
}

func partyOf(nameOrAddress string) across.Party {
	if parsed, err := mail.ParseAddress(nameOrAddress); err == nil {
		return across.Party{Name: parsed.Name, Address: parsed.Address}
	}
	return across.Party{Name: nameOrAddress}
}

// isNobody reports that a name is on no card, and in no mail or meeting. A word in a note makes no person.
func isNobody(p result.Person) bool {
	return p.Contact.ID == "" && len(p.Contact.Emails) == 0 && len(p.Mail) == 0 && p.LastMeeting == nil && p.NextMeeting == nil
}

func nobody(name string, near []string, gaps []tool.Gap) error {
	refusal := fault.New(fault.NotFound, "No card, mail or meeting has someone called %s.", safetext.Quote(name))
	for _, gap := range gaps {
		refusal.Message += " Not looked at: " + gap.What + ". " + gap.Why
	}
	refusal.Candidates = near
	if len(near) == 0 {
		return refusal.WithFix("kairos_search looks for the word in notes, reminders and the text of mail.")
	}
	return refusal.WithFix("These cards come near: %s. kairos_search looks for the word everywhere.", strings.Join(near, ", "))
}

// strangerOf is the card, without an id, of someone who has none.
func strangerOf(party across.Party) *result.BriefContact {
	address := strings.ToLower(party.Address)
	stranger := &result.BriefContact{Name: cmp.Or(party.Name, address)}
	if address != "" {
		stranger.Emails = []result.BriefEmail{{Address: address}}
	}
	return stranger
}

// identify fails only for a name that fits several people. Any other failure is a gap.
func (f *fanOut) identify(party across.Party) (across.IdentifyAnswer, error) {
	sent := askAll(f, worker.OpIdentify, party)
	if len(sent) == 0 {
		return across.IdentifyAnswer{}, nil
	}
	if _, err := sent[0].wait(); fault.Is(err, fault.Ambiguous) {
		return across.IdentifyAnswer{}, err
	}
	return sent[0].answerOrGap(), nil
}

// Identify passes a worker's question on to the app that has the cards, if the call may read that.
func Identify(ctx context.Context, conn *wire.Conn, question worker.Question[across.Party]) (across.IdentifyAnswer, error) {
	// The question names its own rights, so a connection must not put it.
	if catalog.AgentNamed(wire.Caller(ctx)).App == "" {
		return across.IdentifyAnswer{}, fault.New(fault.NotAllowed, "Only an app's agent may ask this.")
	}
	agent := catalog.Answering(string(worker.OpIdentify))[0]
	if !question.Call.Rights.Any(agent.App, access.Read) {
		return across.IdentifyAnswer{}, nil
	}
	return worker.OpIdentify.Ask(ctx, conn, agent.Name, question)
}

func (f *fanOut) meeting(id string) (across.MeetingAnswer, error) {
	sent := askAll(f, worker.OpMeeting, id)
	if len(sent) == 0 {
		agent := catalog.Answering(string(worker.OpMeeting))[0]
		return across.MeetingAnswer{}, f.NotOffered(tool.Def{Name: "event_id", App: agent.App, Effect: tool.Reads})
	}
	return sent[0].wait()
}

// cardsOf identifies the people of a meeting, each once.
func (f *fanOut) cardsOf(meeting across.MeetingAnswer) []result.BriefContact {
	var cards []result.BriefContact
	seen := map[string]bool{}
	for _, party := range meeting.Invited {
		key := strings.ToLower(cmp.Or(party.Address, party.Name))
		if key == "" || seen[key] {
			continue
		}
		seen[key] = true
		if len(cards) == mostPeople {
			f.addGap(tool.Gap{What: "people", Why: fmt.Sprintf("Only the first %d attendees are looked up. Ask for others with person.", mostPeople)})
			break
		}
		// An invitation's name alone is too weak to tie someone to a card.
		card := result.BriefContact{Name: party.Name}
		if party.Address != "" {
			identified, _ := f.identify(party)
			card = *cmp.Or(identified.Card, strangerOf(party))
		}
		if card.ID == "" {
			card.Origin = tool.Others(meeting.Event.FromOthers, "name", "emails")
		}
		for _, address := range personOf(card).Addresses {
			seen[address] = true
		}
		cards = append(cards, card)
	}
	return cards
}

func personOf(card result.BriefContact) across.Person {
	person := across.Person{Name: strings.TrimSpace(card.Name), Nickname: card.Nickname}
	for _, email := range card.Emails {
		person.Addresses = list.AddNew(person.Addresses, strings.ToLower(email.Address))
	}
	return person
}

// people asks all apps about all cards at once.
func (f *fanOut) people(cards []result.BriefContact) []result.Person {
	sent := make([][]*pending[across.PersonAnswer], len(cards))
	for i, card := range cards {
		if person := personOf(card); person.Name != "" {
			sent[i] = askAll(f, worker.OpPerson, person)
		}
	}
	people := make([]result.Person, len(cards))
	for i, card := range cards {
		people[i].Contact = card
		for _, answer := range sent[i] {
			people[i].Add(answer.answerOrGap().Parts)
		}
	}
	return people
}
