package notes

import (
	"context"
	"slices"
	"time"

	"kairos/services/notes/index"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/text/rank"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

const notesOfDay = 20

// day is Notes' part of kairos_day: the notes that were last changed in those days.
func (s *service) day(ctx context.Context, call worker.Call, question across.DayQuestion) (across.DayAnswer, error) {
	if question.Days.Since.After(call.Now) {
		return across.DayAnswer{}, nil
	}
	return answerFrom(ctx, s, call, filterArgs{}, nil, func(in scope) across.DayAnswer {
		in.now = question.Now(in.now)
		day := across.DayAnswer{Parts: result.DayParts{Notes: []result.BriefNote{}}, Coverage: in.coverage()}
		for _, e := range result.KeepFirst(&day.Parts, "notes", in.modifiedIn(question.Days), notesOfDay) {
			day.Parts.Notes = append(day.Parts.Notes, inBrief(in.show(e)))
		}
		return day
	})
}

// searchAcross is Notes' part of kairos_search.
func (s *service) searchAcross(ctx context.Context, call worker.Call, question across.SearchQuestion) (across.SearchAnswer, error) {
	query := search.Parse(question.Query)
	if len(query) == 0 {
		return across.SearchAnswer{}, errNoWords
	}
	return answerFrom(ctx, s, call, filterArgs{}, query, func(in scope) across.SearchAnswer { return in.searchAcross(question) })
}

func (in scope) searchAcross(question across.SearchQuestion) across.SearchAnswer {
	notes := in.where(func(n *index.Note) bool { return question.Admits(time.Unix(n.Modified, 0)) })
	found := in.search(notes, rank.Ask(question.Query, in.now))
	answer := question.Answer(found, func(number int) across.Shown {
		n := in.showAt(notes[number], found.Place(number))
		return across.Shown{ID: n.ID, Title: n.Title, Date: n.Modified, FromOthers: n.FromOthers}
	})
	answer.NotSearched = in.notSearched(notes)
	answer.Coverage = in.coverage()
	return answer
}

// person is Notes' part of kairos_context: notes with the whole name, then those with a short one.
func (s *service) person(ctx context.Context, call worker.Call, person across.Person) (across.PersonAnswer, error) {
	return answerFrom(ctx, s, call, filterArgs{}, nil, func(in scope) across.PersonAnswer { return in.about(person) })
}

func (in scope) about(person across.Person) across.PersonAnswer {
	notes := in.all()
	found := []result.BriefNote{}
	// The index finds parts of words too, so isAbout has the last word.
	collect := func(name string, isAbout func(texts ...string) bool) {
		query := search.Literal(name)
		if len(query) == 0 {
			return
		}
		matching := in.search(notes, rank.Question{Query: query, Now: in.now})
		for _, number := range matching.Matches {
			e := notes[number]
			if len(found) == result.ItemsOfPerson {
				return
			}
			isListed := slices.ContainsFunc(found, func(listed result.BriefNote) bool { return listed.ID == e.ID })
			if !isListed && isAbout(e.Title, e.Text()) {
				found = append(found, inBrief(in.showAt(e, matching.Place(number))))
			}
		}
	}
	collect(person.Name, person.IsNamedIn)
	for _, name := range person.ShortNames() {
		collect(name, person.IsMentionedIn)
	}
	return across.PersonAnswer{Parts: result.PersonParts{Notes: found}, Coverage: in.coverage()}
}

func (in scope) coverage() across.Coverage {
	return across.Coverage{AsOf: in.asOf, Incomplete: in.incomplete}
}

func inBrief(n result.Note) result.BriefNote {
	return result.BriefNote{ID: n.ID, Title: n.Title, Folder: n.Folder, Modified: n.Modified, Snippet: n.Snippet, Origin: n.Origin}
}

var showScript = reading[string, nothing]("show")

func (s *service) showInApp(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	n, err := s.open(ctx, call, id)
	if err != nil {
		return result.Opened{}, err
	}
	shown := n.details(call.Now)
	_, err = showScript.Run(ctx, s.app, n.ID)
	return result.Opened{ID: n.ID, Title: shown.Title, Origin: tool.Others(shown.FromOthers, "title")}, err
}
