package finding

import (
	"context"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/across"
	"kairos/shared/dates"
	"kairos/shared/list"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

const (
	messagesOfDay = 10
	// mostSorted bounds the unread messages whose headers a briefing waits for.
	mostSorted = 150
)

// Day is Mail's part of kairos_day: flagged mail and unread mail from people. Bulk mail is only counted.
func (s *Finder) Day(ctx context.Context, call worker.Call, question across.DayQuestion) (day across.DayAnswer, err error) {
	call.Now = question.Now(call.Now)
	span := question.Days
	listedSince := span.Since
	// For today or later, what waits now matters, whenever it came. What is old is only counted.
	if span.Until.After(call.Now) {
		span = dates.Range{}
		listedSince = dates.DayStart(call.Now, -listingDays)
	}
	args := searchArgs{Query: "is:unread OR is:flagged", Limit: messagesOfDay}
	v, boxes, err := s.searchedBoxes(ctx, call, args)
	if err != nil {
		return day, err
	}
	q := newQuery(args, span, boxes)
	m, err := s.matching(ctx, v, q)
	if err != nil {
		return day, err
	}
	day.Incomplete = append(v.Unlisted(""), m.incomplete...)
	waiting := len(m.hits)
	m.hits = list.Keep(m.hits, func(r *store.Message) bool { return r.Date == 0 || r.Date >= listedSince.Unix() })
	unsorted := func() []*store.Message {
		return list.Keep(m.hits, func(r *store.Message) bool { return !r.Flagged && r.Header == nil && !r.Deleted })
	}
	next, _ := tool.Select(unsorted(), 0, mostSorted)
	if err := s.Fetch(ctx, v, next, index.Headers, mailbox.Gaps{}); err != nil {
		return day, err
	}
	if left := unsorted(); left != nil {
		day.Incomplete = append(day.Incomplete, tool.GapOf("which of "+list.Count(len(left), "unread message")+" are bulk mail", index.ErrNotLoaded))
	}
	pressing, bulk := mostPressingFirst(m.hits)
	page, total, err := s.page(ctx, v, q, pressing, &day.Incomplete)
	if err != nil {
		return day, err
	}
	day.AsOf = s.asOf(v, m, page)
	mail := &day.Parts.Mail
	mail.Bulk = bulk
	mail.Messages = inBrief(v, page)
	for i := range mail.Messages {
		mail.Messages[i].To = nil
	}
	day.Parts.LeaveOut("mail", total-len(page)+waiting-len(m.hits))
	day.Incomplete = append(day.Incomplete, v.WithoutInbox()...)
	if unread, known := totalUnread(boxes, m.snapshot); known {
		mail.TotalUnread = &unread
	} else {
		day.Incomplete = append(day.Incomplete, tool.Gap{What: "the number of unread messages", Why: "Not every inbox could be counted. Ask mail_unread."})
	}
	return day, nil
}

// mostPressingFirst puts flagged mail first, but leaves half of a briefing to unread mail from people.
func mostPressingFirst(hits []*store.Message) (pressing []*store.Message, bulk int) {
	var flaggedUnread, flaggedRead, personal []*store.Message
	for _, r := range hits {
		switch {
		case r.Deleted:
		case r.Flagged && !r.Read:
			flaggedUnread = append(flaggedUnread, r)
		case r.Flagged:
			flaggedRead = append(flaggedRead, r)
		case r.Head != nil && r.Head.Bulk:
			bulk++
		default:
			personal = append(personal, r)
		}
	}
	early := min(len(flaggedRead), max(messagesOfDay/2-len(flaggedUnread), 1))
	return slices.Concat(flaggedUnread, flaggedRead[:early], personal, flaggedRead[early:]), bulk
}

// totalUnread counts the inboxes as mail_unread does, from the check that the call has made.
func totalUnread(boxes []*mailbox.Mailbox, snapshot index.Snapshot) (total int, known bool) {
	for _, box := range list.Keep(boxes, func(b *mailbox.Mailbox) bool { return b.Role == mailbox.RoleInbox }) {
		contents := snapshot.Boxes[box.ID]
		isCounted := contents.Whole && !slices.ContainsFunc(contents.Rows, func(r *index.Row) bool { return !r.Deleted && !r.Has(index.Read) })
		trustsMail := contents.Unread >= 0 && !box.IsExchangeInbox()
		switch {
		case trustsMail && (len(contents.Rows) > mailbox.MostCounted || !isCounted):
			total += contents.Unread
		case isCounted:
			total += len(list.Keep(contents.Rows, func(r *index.Row) bool { return !r.Deleted && !r.Read }))
		default:
			return 0, false
		}
	}
	return total, true
}
