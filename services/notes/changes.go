package notes

import (
	"context"
	"time"

	"kairos/services/notes/index"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/worker"
)

// changes is Notes' part of kairos_changes. A new note counts as edited.
func (s *service) changes(ctx context.Context, call worker.Call, question across.ChangesQuestion) (across.ChangesAnswer, error) {
	return answerFrom(ctx, s, call, filterArgs{}, nil, func(in scope) across.ChangesAnswer { return in.changes(question) })
}

func (in scope) changes(question across.ChangesQuestion) across.ChangesAnswer {
	answer := across.ChangesAnswer{Coverage: in.coverage()}
	firstLoad := in.library.LoadedAt
	if firstLoad.IsZero() {
		return answer // the coverage says why, and the next answer makes up for it
	}
	answer.Next.Bookmark = across.Bookmark{Since: in.library.AsOf, Told: in.library.TakenAt}
	answer.Incomplete = append(answer.Incomplete, question.LateGap("edits", firstLoad)...)
	isNews := func(edit index.Edit) bool {
		modified := time.Unix(edit.Modified, 0)
		if edit.Noticed.IsZero() {
			return question.Precedes(firstLoad) && question.IncludesDate(modified)
		}
		return question.Includes(modified, edit.Noticed)
	}
	editsOf, since := in.library.Edits()
	answer.KnowsWritesSince = since
	for _, n := range in.where(func(*index.Note) bool { return true }) {
		for _, edit := range editsOf(n) {
			if !isNews(edit) {
				continue
			}
			answer.Changes = append(answer.Changes, across.Change{
				Row: result.Change{Kind: result.Edited, ID: n.ID, Title: n.Title, Origin: in.show(n).Origin},
				At:  time.Unix(edit.Modified, 0), Item: n.ID, ByDate: edit.Noticed.IsZero(), Trace: across.Trace{Present: edit.Seen},
			})
		}
	}
	return answer
}
