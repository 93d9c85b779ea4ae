package mail

import (
	"context"
	"math"
	"slices"
	"strings"

	"kairos/shared/api/across"
	"kairos/shared/text/fold"
)

// query is a search in the terms of the index.
type query struct {
	boxes                          []*mailbox
	since, until                   int64
	words, from, to, subject, body fold.Query
	unread, flagged                bool
	offset, limit                  int
	// person, if set, must be the sender or, in a Sent mailbox, a recipient.
	person *across.Person
}

func newQuery(request searchRequest, boxes []*mailbox) query {
	args := request.Args
	span := request.Span
	q := query{
		boxes: boxes, since: span.Since.Unix(), until: math.MaxInt64,
		words: fold.NewQuery(args.Query), from: addressWords(args.From), to: addressWords(args.To), subject: fold.NewQuery(args.Subject), body: fold.NewQuery(args.Body),
		unread: args.UnreadOnly, flagged: args.FlaggedOnly, offset: args.Offset, limit: args.Limit,
		person: request.Person,
	}
	if !span.Until.IsZero() {
		q.until = span.Until.Unix()
	}
	return q
}

var addressMarks = strings.NewReplacer("<", " ", ">", " ", `"`, " ", ",", " ")

// addressWords lets an address as Kairos prints it match, whatever marks Mail sets around its parts.
func addressWords(text string) fold.Query {
	return fold.NewQuery(addressMarks.Replace(text))
}

// headerFields are read for every message of a mailbox.
func (q query) headerFields(box *mailbox) field {
	fields := fieldDate
	if len(q.from)+len(q.words) > 0 || q.person != nil {
		fields |= fieldSender
	}
	if len(q.subject)+len(q.words) > 0 {
		fields |= fieldSubject
	}
	// An exact total takes this column too, but with both others it would not fit into one call.
	if fields != fieldDate|fieldSender|fieldSubject {
		fields |= fieldDeleted
	}
	// One message without a date can fail that column. Then the words choose whose dates are read.
	if fields&(fieldSender|fieldSubject) != 0 {
		fields &^= box.refused & fieldDate
	}
	return fields
}

// laterFields are read only for the messages that the header fields leave.
func (q query) laterFields(box *mailbox) field {
	fields := fieldDate
	seeksWords := len(q.words) > 0 && box.holdsOwnMail()
	seeksPerson := q.person != nil && box.role == roleSent
	if len(q.to) > 0 || seeksWords || seeksPerson {
		fields |= fieldRecipients
	}
	if q.unread {
		fields |= fieldRead
	}
	if q.flagged {
		fields |= fieldFlagged
	}
	return fields
}

// inRange holds for a message whose date is unknown.
func (q query) inRange(r *row) bool {
	isBetween := q.since <= r.date && r.date < q.until
	return r.date == 0 || isBetween
}

func (q query) matchesHeaders(r *row) bool {
	if q.person != nil && r.box.role != roleSent && !isAmongParties(*q.person, r.sender) {
		return false
	}
	return q.inRange(r) && q.from.MatchesFolded(r.sender) && q.subject.MatchesFolded(r.subject) && (r.box.holdsOwnMail() || q.words.MatchesFolded(r.subject, r.sender))
}

func (q query) matchesMarks(r *row) bool { return (!q.unread || !r.read) && (!q.flagged || r.flagged) }

// matchesRest looks for the words in the recipients too where the sender is the user.
func (q query) matchesRest(r *row) bool {
	if q.person != nil && !isAmongParties(*q.person, r.sender) && !isAmongParties(*q.person, r.recipients) {
		return false
	}
	return !r.deleted && r.has(q.laterFields(r.box)) && q.inRange(r) && q.matchesMarks(r) && q.to.MatchesFolded(r.recipients) &&
		(!r.box.holdsOwnMail() || q.words.MatchesFolded(r.subject, r.sender, r.recipients))
}

// enough is how many of a mailbox's newest messages answer the query, or 0 if that is unknown.
func (q query) enough() int {
	seeksText := len(q.words)+len(q.from)+len(q.to)+len(q.subject)+len(q.body) > 0
	if seeksText || q.person != nil || q.unread || q.flagged || q.until != math.MaxInt64 {
		return 0
	}
	return q.offset + q.limit
}

// matching loads what the query needs, and returns its hits but for the body, newest first.
func (s *service) matching(ctx context.Context, q query, missed gaps) ([]*row, error) {
	if err := s.probe(ctx, q.boxes, missed); err != nil {
		return nil, err
	}
	rows, err := s.headers(ctx, q, missed)
	if err != nil {
		return nil, err
	}
	rows = keep(rows, q.matchesHeaders)
	for _, box := range q.boxes {
		box.expire(q.laterFields(box))
	}
	if err := s.load(ctx, missed, func() []fieldJob { return s.jobsFor(rows, q.laterFields, missed) }); err != nil {
		return nil, err
	}
	rows = keep(rows, q.matchesRest)
	if len(rows) > q.limit && len(missed) == 0 {
		// Only the total depends on this, since a page is checked anyway.
		if err := s.fetch(ctx, rows, fieldDeleted, gaps{}); err != nil {
			return nil, err
		}
	}
	rows = keep(rows, func(r *row) bool { return !r.deleted })
	slices.SortStableFunc(rows, newestFirst)
	return withoutLabelTwins(rows), nil
}

// headers returns the rows that can answer the query, with their header fields. One round
// may fall short: leftover rows can fill a mailbox's top, and Mail can change meanwhile.
func (s *service) headers(ctx context.Context, q query, missed gaps) (rows []*row, err error) {
	fallsShort := func(b *mailbox) bool {
		return missed[b] == nil && !b.covers(q.since) && (q.enough() == 0 || len(keep(b.current(), func(r *row) bool { return !r.deleted })) < q.enough())
	}
	for attempt := range attempts {
		if err := s.loadRows(ctx, q, q.enough()<<(2*attempt), missed); err != nil {
			return nil, err
		}
		if rows, err = s.fetchCurrent(ctx, q.boxes, q.headerFields, missed); err != nil || !slices.ContainsFunc(q.boxes, fallsShort) {
			return rows, err
		}
	}
	missed.add(errNotLoaded, keep(q.boxes, fallsShort)...)
	return rows, nil
}

// loadRows learns the ids: of a large mailbox's top where that answers the query, else all.
func (s *service) loadRows(ctx context.Context, q query, enough int, missed gaps) error {
	var whole []*mailbox
	for _, box := range keep(q.boxes, func(b *mailbox) bool { return missed[b] == nil }) {
		suffices, err := s.loadTop(ctx, box, q.since, enough)
		if err != nil && !isPartial(err) {
			return err
		}
		if !suffices {
			whole = append(whole, box)
		}
	}
	return s.loadIDs(ctx, whole, missed)
}
