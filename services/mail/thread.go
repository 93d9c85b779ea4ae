package mail

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/shared/api/result"
	"kairos/shared/macos/osa"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
)

const (
	// mostReplies bounds the replies with the thread's subject whose headers are read.
	mostReplies = 80
	// mostOthers does so for each kind of message that is less likely to belong.
	mostOthers = 20
	// longBefore, in seconds, is how much older than the message such a one may be.
	longBefore = 14 * 24 * 60 * 60
)

// readThread lists the conversation. Mail knows no threads, and reply headers cost an event
// a message, so subjects choose whose headers are read, and the headers decide.
func (s Reader) readThread(ctx context.Context, v view, r *row, args readArgs, response *result.MailRead) error {
	boxes := keep(v.boxes(), func(b *mailbox) bool { return b == r.box || isUsuallySearched(b) })
	missed := gaps{}
	loading, cancel := reservingTime(ctx, pageTime)
	defer cancel()
	all, err := s.everyRow(loading, v, boxes, missed, index.Subject, func(*index.Row) bool { return true })
	if err != nil {
		return err
	}
	candidates, skipped := likelyRelatives(all, r)
	if err := s.fetch(loading, v, candidates, index.Headers, missed); err != nil {
		return err
	}
	thread := relatives(r, candidates)
	if absent := absentParents(thread); len(absent) > 0 && len(missed) == 0 {
		// An earlier message may have had another subject.
		parents, err := s.everyRow(loading, v, boxes, missed, index.MessageID, func(other *index.Row) bool { return absent[other.MessageID] })
		if err != nil {
			return err
		}
		thread = append(thread, parents...)
	}
	// Messages can be shown also from a mailbox that could not be searched whole.
	unshown := gaps{}
	if err := s.fetch(ctx, v, thread[1:], shownFields, unshown); err != nil {
		return err
	}
	maps.Copy(missed, unshown)
	response.Incomplete = append(v.unlisted(""), missed.list(v, boxes)...)
	if skipped > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: fmt.Sprintf("%d more messages with this subject", skipped), Why: "Only the nearest were checked. mail_search finds the rest."})
	}
	return s.showThread(ctx, v, inOrder(thread), args, response)
}

// likelyRelatives picks by subject, nearest first. Ids rise with arrival, so they stand in for dates.
func likelyRelatives(all []*row, r *row) (candidates []*row, skipped int) {
	topic := message.Topic(fold.Text(r.head.Subject))
	var replies, namesakes, reworded, renamed []*row
	for _, other := range all {
		subject := other.Subject.Search()
		mentions := strings.Contains(subject, topic)
		isReply := mentions && subject != topic && message.Topic(subject) == topic
		switch {
		case isReply:
			replies = append(replies, other)
		case other.Date != 0 && other.Date < r.Date-longBefore:
			// If it is a parent, its Message-ID finds it.
		case subject == topic:
			namesakes = append(namesakes, other)
		case mentions:
			reworded = append(reworded, other)
		case other.box.holdsOwnMail() || strings.Contains(subject, ":"):
			renamed = append(renamed, other)
		}
	}
	nearest := func(rows []*row, most int) []*row {
		distance := func(other *row) int { return max(other.ID-r.ID, r.ID-other.ID) }
		slices.SortFunc(rows, func(a, b *row) int { return cmp.Compare(distance(a), distance(b)) })
		return rows[:min(most, len(rows))]
	}
	// A parent among the skipped namesakes is found by its Message-ID; only skipped replies are lost.
	candidates = slices.Concat(nearest(replies, mostReplies), nearest(namesakes, mostOthers), nearest(reworded, mostOthers), nearest(renamed, mostOthers))
	return candidates, max(0, len(replies)-mostReplies)
}

// relatives are the candidates that reply headers connect with r, and r.
func relatives(r *row, candidates []*row) []*row {
	idsIn := func(m *row) []string { return append(slices.Clone(m.head.Parents), m.head.MessageID) }
	mentioning := map[string][]*row{}
	for _, other := range keep(candidates, func(other *row) bool { return other.head != nil && !other.Deleted }) {
		for _, id := range idsIn(other) {
			mentioning[id] = append(mentioning[id], other)
		}
	}
	delete(mentioning, "")
	thread := []*row{r}
	for i := 0; i < len(thread); i++ {
		for _, id := range idsIn(thread[i]) {
			thread = append(thread, keep(mentioning[id], func(other *row) bool { return !slices.Contains(thread, other) })...)
			delete(mentioning, id)
		}
	}
	return thread
}

func absentParents(thread []*row) map[string]bool {
	absent := map[string]bool{}
	for _, r := range thread {
		for _, id := range r.head.Parents {
			absent[id] = true
		}
	}
	for _, r := range thread {
		delete(absent, r.head.MessageID)
	}
	return absent
}

// inOrder keeps the first of each message's copies, and puts the oldest message first.
func inOrder(thread []*row) []*row {
	seen := map[string]bool{}
	thread = keep(thread, func(r *row) bool {
		if r.Deleted || !r.Has(shownFields) || seen[r.fingerprint()] {
			return false
		}
		seen[r.fingerprint()] = true
		return true
	})
	slices.SortFunc(thread, func(a, b *row) int { return newestFirst(b, a) })
	return thread
}

func (s Reader) showThread(ctx context.Context, v view, thread []*row, args readArgs, response *result.MailRead) error {
	for len(thread) > 0 && osa.Remaining(ctx) > slowBody {
		bodies, err := s.bodies(ctx, refsOf(thread), mostSourceBytes)
		if index.IsPartial(err) {
			break
		}
		if err != nil {
			return err
		}
		for i, body := range bodies {
			shown := showHead(v, thread[i])
			if c, err := s.parse(ctx, thread[i], body); err == nil {
				shown = showWhole(v, thread[i], c, args)
				response.Incomplete = append(response.Incomplete, gapsOf(c, shown.ID)...)
			} else {
				response.Incomplete = append(response.Incomplete, tool.GapOf("the text of "+shown.ID, err))
			}
			response.Messages = append(response.Messages, shown)
		}
		thread = thread[len(bodies):]
	}
	for _, r := range thread {
		response.Messages = append(response.Messages, showHead(v, r))
	}
	if len(thread) > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: fmt.Sprintf("the text of the last %d messages", len(thread)), Why: "Mail took too long. Ask again, or read them one by one."})
	}
	return nil
}
