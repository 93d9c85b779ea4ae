package finding

import (
	"math"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/shared/api/across"
	"kairos/shared/dates"
	"kairos/shared/text/search"
)

// operators are those of mail_search's query, as its tag names them.
var operators = []string{"from:", "to:", "subject:", "is:unread", "is:read", "is:flagged", "has:attachment"}

// query is a search in the terms of the index.
type query struct {
	boxes []*mailbox.Mailbox
	// named says that the caller named the mailboxes.
	named        bool
	since, until int64
	// terms holds all that headers and marks decide. Every term but a plain word has a field.
	terms            search.Query
	body, attachment search.Query
	bulk             *bool
	waiting          string
	offset, limit    int
	// wantsAll says that the newest few do not answer it, and wantsSender that each hit's is used.
	wantsAll, wantsSender bool
	// person, if set, must be the sender or, in a Sent mailbox, a recipient.
	person *across.Person
	// cards holds the people that some terms of from and to stand for, by the term's text.
	cards       map[string]across.Person
	cardsReadAt time.Time
	// mentions are what from and to name.
	mentions []*mention
	// typed is the words as they were given. isRanked says that every message's are looked at.
	typed    string
	isRanked bool
}

func newQuery(args searchArgs, span dates.Range, boxes []*mailbox.Mailbox) query {
	q := query{
		boxes: boxes, named: args.Mailbox != "", since: span.Since.Unix(), until: math.MaxInt64,
		body: search.Parse(args.Body), attachment: fileWords(args.Attachment), bulk: args.Bulk, waiting: args.Waiting,
		offset: args.Offset, limit: args.Limit, typed: args.Query + " " + args.Body + " " + args.Subject,
		wantsAll: args.GroupBy != "" || args.Sort == bestFirst, wantsSender: args.GroupBy != "",
	}
	q.terms = slices.Concat(search.Parse(args.Query, operators...), inField("subject", args.Subject),
		inField("from", addressMarks.Replace(args.From)), inField("to", addressMarks.Replace(args.To)))
	if at := slices.IndexFunc(q.terms, isHasAttachment); at >= 0 {
		q.terms = slices.Delete(q.terms, at, at+1)
		q.attachment = append(q.attachment, []search.Term{{}}) // every name holds the empty text
	}
	for _, group := range q.terms {
		for i, term := range group {
			if term.Field == "has" {
				group[i] = search.Term{Text: "has:attachment", Not: term.Not} // beside OR or a minus it is text
			}
			if term.Field == "from" || term.Field == "to" {
				group[i].Text = strings.Trim(term.Text, "<>")
			}
		}
	}
	if args.UnreadOnly {
		q.terms = append(q.terms, inField("is", "unread")...)
	}
	if args.FlaggedOnly {
		q.terms = append(q.terms, inField("is", "flagged")...)
	}
	if !span.Until.IsZero() {
		q.until = span.Until.Unix()
	}
	q.keepWaitingSide()
	return q
}

// fileWords takes *.pdf as .pdf, and * as the empty text, which every name holds.
func fileWords(text string) search.Query {
	parsed := search.Parse(text)
	for _, group := range parsed {
		for i := range group {
			group[i].Text = strings.Trim(group[i].Text, "*")
		}
	}
	return parsed
}

func isHasAttachment(group []search.Term) bool {
	return slices.Equal(group, []search.Term{{Field: "has", Text: "attachment"}})
}

func inField(name, text string) search.Query {
	parsed := search.Parse(text)
	for _, group := range parsed {
		for i := range group {
			group[i].Field = name
		}
	}
	return parsed
}

// addressMarks lets an address as Kairos prints it match, whatever marks Mail sets around its parts.
var addressMarks = strings.NewReplacer("<", " ", ">", " ", `"`, " ", "“", " ", "”", " ", ",", " ")

// filter is a query for one mailbox.
type filter struct {
	query
	isOwnMail, isSent bool
	// isLarge is set only while loading.
	isLarge bool
}

func (q query) in(box *mailbox.Mailbox) *filter {
	return &filter{query: q, isOwnMail: box.HoldsOwnMail(), isSent: box.Role == mailbox.RoleSent}
}

// fieldsOf tells what decides a term. Words are looked for in the recipients too where the sender is the user.
func (f *filter) fieldsOf(term search.Term) index.Field {
	switch term.Field {
	case "from":
		return index.Sender
	case "to":
		return index.Recipients
	case "subject":
		return index.Subject
	case "is":
		if term.Text == "flagged" {
			return index.Flagged
		}
		return index.Read
	}
	if f.isOwnMail {
		return index.Sender | index.Subject | index.Recipients
	}
	return index.Sender | index.Subject
}

func (f *filter) found(term search.Term, r *index.Row) bool {
	fields := f.fieldsOf(term)
	switch fields {
	case index.Flagged:
		return r.Flagged
	case index.Read:
		return r.Read == (term.Text == "read")
	}
	if person, isCard := f.cards[term.Text]; isCard && fields == index.Sender {
		return isAmongParties(person, r.Sender.Search())
	} else if isCard {
		return isAmongParties(person, r.Recipients.Search())
	}
	if m := f.wholeMention(term); m != nil {
		return m.isWhollyIn(r)
	}
	return (fields&index.Sender != 0 && term.In(r.Sender.Search())) ||
		(fields&index.Subject != 0 && term.In(r.Subject.Search())) ||
		(fields&index.Recipients != 0 && term.In(r.Recipients.Search()))
}

// partyField is where the person is looked for.
func (f *filter) partyField() index.Field {
	if f.isSent {
		return index.Recipients
	}
	return index.Sender
}

// fields are all that it takes to judge a message.
func (f *filter) fields() index.Field {
	fields := index.Date | index.Deleted
	if f.isRanked && f.isLarge && f.since <= (time.Time{}).Unix() && f.until == math.MaxInt64 {
		fields = 0 // all dates would take seconds, and add little to the order
	}
	for _, term := range slices.Concat(f.terms...) {
		fields |= f.fieldsOf(term)
	}
	if f.person != nil {
		fields |= f.partyField()
	}
	if f.wantsSender {
		fields |= index.Sender | index.Read
	}
	if f.isRanked || f.body != nil {
		fields |= index.Subject
	}
	if f.isRanked {
		fields |= f.fieldsOf(search.Term{})
	}
	if f.waiting != "" {
		fields |= index.Headers
	}
	if f.waiting == waitingForMe {
		fields |= index.Answered
	}
	return fields
}

// passes read the cheap fields of all messages, and the dear ones of those that are left.
func (f *filter) passes() []index.Pass {
	fields := f.fields()
	// The words choose whose dates are read. That also gets round a message without a date, which fails the column.
	first := fields & (index.Sender | index.Subject)
	if first == 0 {
		first = fields & (index.Date | index.Marks)
	}
	passes := []index.Pass{{Fields: first}}
	for _, later := range []index.Field{index.Date, ^(index.Headers | index.Date), index.Headers} {
		pass := index.Pass{Fields: later & fields &^ first, Pick: f.admits}
		if pass.Fields&f.marks() != 0 {
			pass.Pick = f.admitsButForMarks // an old mark must not keep itself from being renewed
		}
		if pass.Fields != 0 {
			passes = append(passes, pass)
		}
	}
	return passes
}

// marks are those that the query filters by.
func (f *filter) marks() (marks index.Field) {
	for _, term := range slices.Concat(f.terms...) {
		marks |= f.fieldsOf(term) & index.Marks
	}
	return marks
}

// admits reports that nothing known of the message rules it out. One without a date is in every range.
func (f *filter) admits(r *index.Row) bool { return f.admitsBy(r, r.Known) }

func (f *filter) admitsButForMarks(r *index.Row) bool { return f.admitsBy(r, r.Known&^index.Marks) }

func (f *filter) admitsBy(r *index.Row, known index.Field) bool {
	known &^= r.Withheld
	if r.Deleted || (r.Date != 0 && (r.Date < f.since || r.Date >= f.until)) {
		return false
	}
	holds := f.terms.Holds(func(term search.Term) bool {
		if f.fieldsOf(term)&^known != 0 {
			return !term.Not
		}
		return f.found(term, r)
	})
	if !holds {
		return false
	}
	if f.person != nil && known&f.partyField() != 0 {
		parties := r.Sender
		if f.isSent {
			parties = r.Recipients
		}
		if !isAmongParties(*f.person, parties.Search()) {
			return false
		}
	}
	return f.bulk == nil || known&index.Headers == 0 || r.Head.Bulk == *f.bulk
}

// enough is how many of a mailbox's newest messages answer the query, or 0 if that is unknown.
func (q query) enough() int {
	filters := len(q.terms)+len(q.body)+len(q.attachment) > 0 || q.person != nil || q.bulk != nil || q.waiting != ""
	if filters || q.wantsAll || q.until != math.MaxInt64 {
		return 0
	}
	return q.offset + q.limit
}
