package reading

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/list"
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
// a message, so subjects and senders choose whose headers are read, and the headers decide.
func (s Reader) readThread(ctx context.Context, v mailbox.View, r *store.Message, args Args, response *result.MailRead) error {
	boxes := list.Keep(v.Boxes(), func(b *mailbox.Mailbox) bool { return b == r.Box || mailbox.IsUsuallySearched(b) })
	missed := mailbox.Gaps{}
	loading, cancel := store.ReservingTime(ctx, store.PageTime)
	defer cancel()
	fields := index.Subject | index.Sender
	if s.Index.IsSmall() {
		fields |= index.Date
	}
	all, err := s.EveryRow(loading, v, boxes, missed, fields, func(*index.Row) bool { return true })
	if err != nil {
		return err
	}
	candidates, skipped := likelyRelatives(all, r)
	if err := s.Fetch(loading, v, candidates, index.Headers, missed); err != nil {
		return err
	}
	later, unchecked := laterFromItsPeople(v, all, candidates, relatives(r, candidates))
	if err := s.Fetch(loading, v, later, index.Headers, missed); err != nil {
		return err
	}
	thread := relatives(r, all)
	if absent := absentParents(thread); len(absent) > 0 && len(missed) == 0 {
		// An earlier message may have had another subject.
		parents, err := s.EveryRow(loading, v, boxes, missed, index.MessageID, func(other *index.Row) bool { return absent[other.MessageID] })
		if err != nil {
			return err
		}
		thread = append(thread, parents...)
	}
	// Messages can be shown also from a mailbox that could not be searched whole.
	unshown := mailbox.Gaps{}
	if err := s.Fetch(ctx, v, thread[1:], store.ShownFields, unshown); err != nil {
		return err
	}
	maps.Copy(missed, unshown)
	response.Incomplete = append(v.Unlisted(""), missed.List(v, boxes)...)
	if skipped > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: fmt.Sprintf("%d more messages with this subject", skipped), Why: "Only the nearest were checked. mail_search finds the rest."})
	}
	if unchecked > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "answers under another subject among " + list.Count(unchecked, "later message"), Why: "Only the nearest were checked. Ask again to go on."})
	}
	return s.showThread(ctx, v, inOrder(thread), args, response)
}

// likelyRelatives picks by subject, nearest first. Ids rise with arrival, so they stand in for dates.
func likelyRelatives(all []*store.Message, r *store.Message) (candidates []*store.Message, skipped int) {
	topic := message.Topic(fold.Text(r.Header.Subject))
	var replies, namesakes, reworded, renamed []*store.Message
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
		case other.Box.HoldsOwnMail() || strings.Contains(subject, ":"):
			renamed = append(renamed, other)
		}
	}
	nearest := func(rows []*store.Message, most int) []*store.Message {
		distance := func(other *store.Message) int { return max(other.ID-r.ID, r.ID-other.ID) }
		slices.SortFunc(rows, func(a, b *store.Message) int { return cmp.Compare(distance(a), distance(b)) })
		return rows[:min(most, len(rows))]
	}
	// A parent among the skipped namesakes is found by its Message-ID; only skipped replies are lost.
	candidates = slices.Concat(nearest(replies, mostReplies), nearest(namesakes, mostOthers), nearest(reworded, mostOthers), nearest(renamed, mostOthers))
	return candidates, max(0, len(replies)-mostReplies)
}

// laterFromItsPeople picks the messages with unknown headers that may answer a thread under any
// subject: those that came later from someone in it. In little mail it takes every later one.
func laterFromItsPeople(v mailbox.View, all, checked, thread []*store.Message) (later []*store.Message, unchecked int) {
	const few, most = 100, 60
	first := slices.MaxFunc(thread, store.NewestFirst)
	later = list.Keep(all, func(other *store.Message) bool {
		isLater := other.Date >= first.Date || (other.Date == 0 && other.ID > first.ID)
		return isLater && !other.Has(index.Headers) && !slices.Contains(checked, other)
	})
	if len(later) <= few {
		return later, 0
	}
	takesPart := map[string]bool{}
	for _, r := range thread {
		for _, party := range slices.Concat(r.Header.From, r.Header.To, r.Header.Cc) {
			takesPart[strings.ToLower(party.Address)] = !v.IsMine(party)
		}
	}
	later = list.Keep(later, func(other *store.Message) bool { return takesPart[strings.ToLower(other.From().Address)] })
	slices.SortFunc(later, func(a, b *store.Message) int { return store.NewestFirst(b, a) })
	return later[:min(len(later), most)], max(0, len(later)-most)
}

// relatives are the candidates that reply headers connect with r, and r.
func relatives(r *store.Message, candidates []*store.Message) []*store.Message {
	idsIn := func(m *store.Message) []string { return append(slices.Clone(m.Header.Parents), m.Header.MessageID) }
	mentioning := map[string][]*store.Message{}
	for _, other := range list.Keep(candidates, func(other *store.Message) bool { return other.Header != nil && !other.Deleted }) {
		for _, id := range idsIn(other) {
			mentioning[id] = append(mentioning[id], other)
		}
	}
	delete(mentioning, "")
	thread := []*store.Message{r}
	for i := 0; i < len(thread); i++ {
		for _, id := range idsIn(thread[i]) {
			thread = append(thread, list.Keep(mentioning[id], func(other *store.Message) bool { return !slices.Contains(thread, other) })...)
			delete(mentioning, id)
		}
	}
	return thread
}

func absentParents(thread []*store.Message) map[string]bool {
	absent := map[string]bool{}
	for _, r := range thread {
		for _, id := range r.Header.Parents {
			absent[id] = true
		}
	}
	for _, r := range thread {
		delete(absent, r.Header.MessageID)
	}
	return absent
}

// inOrder keeps the first of each message's copies, and puts the oldest message first.
func inOrder(thread []*store.Message) []*store.Message {
	seen := map[string]bool{}
	thread = list.Keep(thread, func(r *store.Message) bool {
		if r.Deleted || !r.Has(store.ShownFields) || seen[r.Fingerprint()] {
			return false
		}
		seen[r.Fingerprint()] = true
		return true
	})
	slices.SortFunc(thread, func(a, b *store.Message) int { return store.NewestFirst(b, a) })
	return thread
}

func (s Reader) showThread(ctx context.Context, v mailbox.View, thread []*store.Message, args Args, response *result.MailRead) error {
	thread, err := s.EachBody(ctx, thread, func(r *store.Message, body store.FetchedBody) {
		shown := showHead(v, r)
		if c, err := s.Parse(ctx, r, body); err == nil {
			shown = ShowWhole(v, r, c, args)
			response.Incomplete = append(response.Incomplete, gapsOf(c, shown.ID)...)
		} else {
			response.Incomplete = append(response.Incomplete, tool.GapOf("the text of "+shown.ID, err))
		}
		response.Messages = append(response.Messages, result.MessageRead{MessageWithBody: shown})
	})
	for _, r := range thread {
		response.Messages = append(response.Messages, result.MessageRead{MessageWithBody: showHead(v, r)})
	}
	if len(thread) > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: fmt.Sprintf("the text of the last %d messages", len(thread)), Why: "Mail took too long. Ask again, or read them one by one."})
	}
	return err
}
