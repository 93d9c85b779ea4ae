package notes

import (
	"context"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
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
	return answerFrom(ctx, s, call, filterArgs{}, query, func(in scope) across.SearchAnswer { return in.searchAcross(question, query) })
}

func (in scope) searchAcross(question across.SearchQuestion, query search.Query) across.SearchAnswer {
	var candidates []across.Candidate
	for _, e := range in.holding(query) {
		modified := time.Unix(e.Modified, 0)
		if !question.Admits(modified) {
			continue
		}
		candidates = append(candidates, across.Candidate{ID: e.ID, Title: e.Title, When: modified, Show: func() across.Shown {
			shown := in.showWithSnippet(e, query)
			return across.Shown{Date: shown.Modified, Details: []string{shown.Snippet}, FromOthers: shown.FromOthers}
		}})
	}
	answer := question.Rank(candidates, in.now)
	answer.Coverage = in.coverage()
	return answer
}

// person is Notes' part of kairos_context: notes with the whole name, then those with a short one.
func (s *service) person(ctx context.Context, call worker.Call, person across.Person) (across.PersonAnswer, error) {
	return answerFrom(ctx, s, call, filterArgs{}, nil, func(in scope) across.PersonAnswer { return in.about(person) })
}

func (in scope) about(person across.Person) across.PersonAnswer {
	found := []result.BriefNote{}
	// The index finds parts of words too, so isAbout has the last word.
	collect := func(name string, isAbout func(texts ...string) bool) {
		query := search.Literal(name)
		if len(query) == 0 {
			return
		}
		for _, e := range in.holding(query) {
			if len(found) == result.ItemsOfPerson {
				return
			}
			isListed := slices.ContainsFunc(found, func(listed result.BriefNote) bool { return listed.ID == e.ID })
			if !isListed && isAbout(e.Folded()) {
				found = append(found, inBrief(in.showWithSnippet(e, query)))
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
