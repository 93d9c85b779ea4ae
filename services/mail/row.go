package mail

import (
	"cmp"
	"context"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/shared/fault"
	"kairos/shared/text/safetext"
)

const (
	// shownFields is what showing a message that is read takes; fullFields what changing it does.
	shownFields = index.Marks | index.Date | index.Headers | index.Answered
	fullFields  = shownFields | index.Flag | index.MessageID
)

// row is a message as one call sees it.
type row struct {
	box *mailbox
	*index.Row
	// head is set only for a message that is shown or was read from Mail itself.
	head *message.Head
}

// rowOf puts a row of the index together with its mailbox.
func rowOf(box *mailbox, facts *index.Row) *row {
	r := &row{box: box, Row: facts}
	if facts.Head != nil {
		r.head = &facts.Head.Head
	}
	return r
}

// unread is a message of which only the id is known.
func unreadRow(box *mailbox, id int) *row { return rowOf(box, &index.Row{ID: id}) }

// markGone leaves the index's own row as it is.
func (r *row) markGone() {
	r.Row = new(*r.Row)
	r.Deleted = true
}

func (r *row) ref() index.Ref { return index.Ref{BoxID: r.box.ID, Row: r.Row} }

func refsOf(rows []*row) (refs []index.Ref) {
	for _, r := range rows {
		refs = append(refs, r.ref())
	}
	return refs
}

// readNow reads fields from Mail itself. Messages that are gone come back as deleted.
func (s *store) readNow(ctx context.Context, rows []*row, fields index.Field) error {
	for len(rows) > 0 {
		refs := refsOf(rows)
		read, err := s.index.ReadNow(ctx, refs, fields)
		if err != nil {
			return err
		}
		if len(read) == 0 {
			return tooSlowAbout(rows[0].box)
		}
		var rest []*row
		for i, r := range rows {
			if facts := read[refs[i]]; facts != nil {
				*r = *rowOf(r.box, facts)
			} else {
				rest = append(rest, r)
			}
		}
		rows = rest
	}
	return nil
}

// reread reads messages as they are now.
func (s *store) reread(ctx context.Context, rows ...*row) error {
	return s.readNow(ctx, rows, fullFields)
}

func boxesOf(rows []*row) (boxes []*mailbox) {
	for _, r := range rows {
		if !slices.Contains(boxes, r.box) {
			boxes = append(boxes, r.box)
		}
	}
	return boxes
}

func newestFirst(a, b *row) int { return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.ID, a.ID)) }

// withoutLabelTwins keeps one row of a Gmail message that shows under several labels,
// and All Mail's only if there is no other. The order stays.
func withoutLabelTwins(rows []*row) []*row {
	type key struct {
		account   *account
		id        int
		messageID string
	}
	chosen := map[key]*row{}
	lost := map[*row]bool{}
	for _, keyOf := range []func(*row) key{
		func(r *row) key { return key{account: r.box.account, id: r.ID} },
		func(r *row) key {
			if r.head == nil || r.head.MessageID == "" {
				return key{account: r.box.account, id: r.ID}
			}
			return key{account: r.box.account, messageID: r.head.MessageID}
		},
	} {
		for _, r := range rows {
			if !r.box.account.gmail || r.box.isTrashOrJunk || lost[r] {
				continue
			}
			switch rival := chosen[keyOf(r)]; {
			case rival == nil || rival == r:
				chosen[keyOf(r)] = r
			case rival.box.role == roleAll:
				chosen[keyOf(r)] = r
				lost[rival] = true
			default:
				lost[r] = true
			}
		}
	}
	return slices.DeleteFunc(rows, func(r *row) bool { return lost[r] })
}

// rereadInPlace rereads messages, and marks those as deleted that are not in their row's mailbox.
// That takes a check of its own, since Mail finds a message by its id through any mailbox.
func (s *store) rereadInPlace(ctx context.Context, v view, rows []*row, toChange bool) error {
	if err := s.readNow(ctx, rows, fullFields|index.Home); err != nil {
		return err
	}
	// Where a message names another mailbox, or none, the ids of this one decide.
	uncertain := keep(rows, func(r *row) bool {
		// On Gmail every message names All Mail, and reading it is not worth the ids of a large label.
		harmless := !toChange && r.livesInAllMail(v) && s.index.IsLarge(r.box.ID)
		return !r.Deleted && !harmless && (r.Home == nil || *r.Home != r.box.ID)
	})
	listed, err := s.listIDs(ctx, boxesOf(uncertain))
	for _, r := range uncertain {
		if !listed.has(r.box, r.ID) {
			r.markGone()
		}
	}
	return err
}

func (r *row) livesInAllMail(v view) bool {
	if r.Home == nil {
		return false
	}
	home := v.at(*r.Home)
	return home != nil && home.role == roleAll && home.account == r.box.account
}

func tooSlowAbout(box *mailbox) error {
	return fault.New(fault.Timeout, "Mail did not answer in time about the mailbox %s.", safetext.Quote(box.name()))
}
