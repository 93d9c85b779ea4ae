package worker

import (
	"context"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// Across holds a service's answers to the cross-app tools. One that is nil is not asked for.
// Each must keep to the call's rights, as a tool does.
type Across struct {
	Day     func(context.Context, Call, across.DayQuestion) (across.DayAnswer, error)
	Search  func(context.Context, Call, across.SearchQuestion) (across.SearchAnswer, error)
	Person  func(context.Context, Call, across.Person) (across.PersonAnswer, error)
	Changes func(context.Context, Call, across.ChangesQuestion) (across.ChangesAnswer, error)
	// Identify finds someone's card, and Meeting an event by its id. One app answers each.
	Identify func(context.Context, Call, across.Party) (across.IdentifyAnswer, error)
	Meeting  func(context.Context, Call, string) (across.MeetingAnswer, error)
	// Open shows the item with an id in the app. It fails with not_found for one that the call cannot see.
	Open func(context.Context, Call, string) (result.Opened, error)
	// IDs says which ids Open is asked for.
	IDs catalog.IDs
}

// Question is one of the cross-app tools' questions, with who asks it.
type Question[Q any] struct {
	Call Call `json:"call"`
	Body Q    `json:"body"`
	// Patience, unless 0, is how long the asker waits, which is less than the time for the answer.
	Patience time.Duration `json:"patience,omitempty"`
}

// The operations behind Across.
const (
	OpDay      wire.Op[Question[across.DayQuestion], across.DayAnswer]         = "day"
	OpSearch   wire.Op[Question[across.SearchQuestion], across.SearchAnswer]   = "search"
	OpPerson   wire.Op[Question[across.Person], across.PersonAnswer]           = "person"
	OpChanges  wire.Op[Question[across.ChangesQuestion], across.ChangesAnswer] = "changes"
	OpIdentify wire.Op[Question[across.Party], across.IdentifyAnswer]          = wire.Identify
	OpMeeting  wire.Op[Question[string], across.MeetingAnswer]                 = "meeting"
	OpOpen     wire.Op[Question[string], result.Opened]                        = "open"
)

type connKey struct{}

// Identify finds someone's card for a worker that has none, in a read, a plan or a cross-app question, with the rights of the call. There
// is no card if the connection may not read Contacts. Any failure but ambiguous is a gap.
func (c Call) Identify(ctx context.Context, party across.Party) (across.IdentifyAnswer, error) {
	conn, _ := ctx.Value(connKey{}).(*wire.Conn)
	// A large address book takes long to load, and the caller needs time for its own work.
	const ownWork = 10 * time.Second
	left := osa.Remaining(ctx)
	ctx, cancel := context.WithTimeout(ctx, max(left-ownWork, left/2))
	defer cancel()
	answer, err := OpIdentify.Ask(ctx, conn, wire.Front, Question[across.Party]{Call: c, Body: party})
	if err != nil && !fault.Is(err, fault.Ambiguous) {
		answer.Incomplete = []tool.Gap{tool.GapOf("the addresses on this person's card", err)}
		return answer, nil
	}
	return answer, err
}

// answerer is one question that a service answers.
type answerer struct {
	operation string
	serve     func(*wire.Server, *wire.Conn)
}

func (a Across) answerers() []answerer {
	var all []answerer
	all = addAnswerer(all, OpDay, a.Day)
	all = addAnswerer(all, OpSearch, a.Search)
	all = addAnswerer(all, OpPerson, a.Person)
	all = addAnswerer(all, OpChanges, a.Changes)
	all = addAnswerer(all, OpIdentify, a.Identify)
	all = addAnswerer(all, OpMeeting, a.Meeting)
	all = addAnswerer(all, OpOpen, a.Open)
	return all
}

// timed is a question that holds times.
type timed[Q any] interface{ In(*time.Location) Q }

func addAnswerer[Q, A any](all []answerer, op wire.Op[Question[Q], A], answer func(context.Context, Call, Q) (A, error)) []answerer {
	if answer == nil {
		return all
	}
	serve := func(server *wire.Server, conn *wire.Conn) {
		handle(server, op, func(ctx context.Context, question Question[Q]) (A, error) {
			call := question.Call.withNow()
			if body, ok := any(question.Body).(timed[Q]); ok {
				question.Body = body.In(call.Now.Location())
			}
			timeAtStart := osa.Remaining(ctx)
			found, err := answer(refresh.With(context.WithValue(ctx, connKey{}, conn), call.Demands), call, question.Body)
			// The front has given up by now. Its timer does not see simulated time, so it is told.
			if err == nil && question.Patience != 0 && timeAtStart-osa.Remaining(ctx) > question.Patience {
				return found, across.ErrSlow
			}
			return found, err
		})
	}
	return append(all, answerer{string(op), serve})
}
