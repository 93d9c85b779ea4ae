package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/text/lazy"
	"kairos/shared/text/rawjson"
	"kairos/shared/worker"
)

// few is up to how many messages a write reads each of them whole from Mail.
const few = 5

// Selector names a message in a selection, for which a search need not have read its Message-ID.
// Its date tells if the row has become another message's.
func (r *Message) Selector() string { return fmt.Sprintf("m%d-%s-%d", r.ID, r.Box.Key, r.Date) }

// Select gives the handle for these hits of a search.
func Select(call worker.Call, hits []*Message) string {
	var selectors []string
	for _, r := range hits {
		if !r.Deleted {
			selectors = append(selectors, r.Selector())
		}
	}
	return call.Select(mailbox.App, selectors)
}

var selectorForm = lazy.Regexp(`^m(\d+)-([\w-]{8})-`)

// ResolveToWrite is Resolve for a write. Of many messages it takes from the index what cannot
// change, and reads only these marks anew: the write itself checks each message again.
func (s *Store) ResolveToWrite(ctx context.Context, v mailbox.View, ids []string, marks index.Field) ([]Resolved, error) {
	if (len(ids) <= few && !worker.InRound(ctx)) || slices.ContainsFunc(ids, func(id string) bool { return !idForm().MatchString(id) }) {
		return s.Resolve(ctx, v, ids, true)
	}
	return s.resolveMany(ctx, v, ids, index.Shown|index.Flag, marks, (*Message).PublicID)
}

// ResolveSelected is ResolveToWrite for the selectors of a selection.
func (s *Store) ResolveSelected(ctx context.Context, v mailbox.View, selectors []string, marks index.Field) ([]Resolved, error) {
	return s.resolveMany(ctx, v, selectors, identifying|marks, marks, (*Message).Selector)
}

// identifying is what a preview of many messages shows, and what their write goes by.
const identifying = index.MessageID | index.Sender | index.Subject | index.Date | index.Flagged | index.Deleted

func (s *Store) resolveMany(ctx context.Context, v mailbox.View, ids []string, fields, marks index.Field, nameOf func(*Message) string) ([]Resolved, error) {
	all := make([]Resolved, len(ids))
	var rows []*Message
	for i, id := range ids {
		all[i].ID = id
		parts := selectorForm().FindStringSubmatch(id)
		number, _ := strconv.Atoi(parts[1])
		if box := v.Find(func(b *mailbox.Mailbox) bool { return b.Key == parts[2] }); box != nil {
			all[i].Row = MessageWithID(box, number)
			rows = append(rows, all[i].Row)
		}
	}
	if err := s.lookAtMany(ctx, v, rows, fields, marks); err != nil {
		return nil, err
	}
	for i, one := range all {
		if one.Row == nil || one.Row.Deleted || nameOf(one.Row) != one.ID {
			all[i].Row, all[i].Err = nil, errStale
		}
	}
	return all, nil
}

// FindInPlace is Find for planning an undo. It has nil for a message that has left its mailbox, too.
func (s *Store) FindInPlace(ctx context.Context, v mailbox.View, refs []Ref, marks index.Field) ([]*Message, error) {
	return s.find(v, refs, func(rows []*Message) error {
		if len(rows) > few || worker.InRound(ctx) {
			return s.lookAtMany(ctx, v, rows, identifying|marks, marks)
		}
		// Under Gmail's labels a message keeps its id when it is moved again.
		if slices.ContainsFunc(rows, func(r *Message) bool { return r.Box.Account.Gmail }) {
			return s.RereadInPlace(ctx, v, rows, true)
		}
		return s.reread(ctx, fullFields, rows)
	})
}

// lookAtMany checks the rows' mailboxes and completes the rows, by columns or one by one as the index finds cheaper.
func (s *Store) lookAtMany(ctx context.Context, v mailbox.View, rows []*Message, fields, marks index.Field) error {
	boxes := BoxesOf(rows)
	// A mailbox is checked once for all the steps of a plan.
	for _, box := range boxes {
		_, _ = worker.Once(ctx, box.ID, func() (bool, error) {
			s.Index.Touch(box.ID)
			return true, nil
		})
	}
	unlisted := list.Keep(boxes, func(box *mailbox.Mailbox) bool { return s.lacksAny(box, rows) })
	if _, err := s.Index.ListNow(ctx, mailbox.IDs(unlisted)); err != nil {
		return err
	}
	s.Index.Forget(IndexRefs(rows), marks&^index.Flag)
	if err := s.Fetch(ctx, v, rows, fields&^index.Flag, mailbox.Gaps{}); err != nil {
		return err
	}
	rows = list.Keep(rows, func(r *Message) bool { return !r.Deleted })
	if slices.ContainsFunc(rows, func(r *Message) bool { return !r.Has(fields &^ index.Flag) }) {
		return fault.New(fault.Timeout, "Mail could not give all of these messages in time. Nothing was changed.").WithFix("Call again; it goes on from there.")
	}
	// The index keeps no colours, and an odd Message-ID takes the headers.
	takeMore := list.Keep(rows, func(r *Message) bool {
		return (r.Flagged && fields&index.Flag != 0) || r.Lacks(index.Shown)&index.Headers != 0
	})
	for _, r := range rows {
		r.Header = r.Heading()
	}
	return s.reread(ctx, fullFields, takeMore)
}

// lacksAny reports that the index does not list one of the rows that are said to be in this mailbox.
func (s *Store) lacksAny(box *mailbox.Mailbox, rows []*Message) bool {
	inBox := list.Keep(rows, func(r *Message) bool { return r.Box == box })
	return len(list.Keep(s.Index.Held(box.ID).Rows, among(inBox))) < len(inBox)
}

// Glance reads of messages only some fields, and takes the rest from what is known of the same
// message. It is for the read-back of a write that has just checked them.
type Glance struct {
	*Store
	// known is by Message-ID.
	known map[string]index.Row
}

// GlanceAt is nil if a message cannot be told by its Message-ID, or if it is to be shown and the index does not hold it.
func (s *Store) GlanceAt(refs []Ref, toShow bool) *Glance {
	held := map[index.BoxID]map[int]*index.Row{}
	g := &Glance{s, map[string]index.Row{}}
	for _, at := range refs {
		if held[at.BoxID] == nil {
			held[at.BoxID] = map[int]*index.Row{}
			for _, row := range s.Index.Held(at.BoxID).Rows {
				held[at.BoxID][row.ID] = row
			}
		}
		known := index.Row{MessageID: at.MessageID}
		row := held[at.BoxID][at.Row]
		if row != nil && row.MessageID == at.MessageID && row.Has(index.Shown&^index.Marks) {
			known = *row
		} else if toShow {
			return nil
		}
		if at.Fingerprint != rawjson.Hash(at.MessageID) {
			return nil
		}
		known.Read, known.Flagged, known.Flag = at.Read, at.Flag != NoFlag, int8(at.Flag)
		known.Known |= index.Flag
		g.known[at.MessageID] = known
	}
	return g
}

// Read reads whether the rows are deleted, and these marks. A row without a Message-ID gets that too.
func (g *Glance) Read(ctx context.Context, rows []*Message, marks index.Field) error {
	fields := index.Deleted | marks
	if slices.ContainsFunc(rows, func(r *Message) bool { return r.MessageID == "" }) {
		fields |= index.MessageID
	}
	read, err := g.Index.ReadNow(ctx, IndexRefs(rows), fields)
	for i, now := range read {
		messageID := cmp.Or(rows[i].MessageID, now.MessageID)
		row := g.known[messageID]
		row.ID, row.MessageID, row.Deleted, row.Withheld = now.ID, messageID, now.Deleted, now.Withheld
		if marks&index.Read != 0 {
			row.Read = now.Read
		}
		if marks&index.Flag != 0 {
			row.Flagged, row.Flag = now.Flagged, now.Flag
		}
		*rows[i] = Message{Box: rows[i].Box, Row: &row, Header: row.Heading()}
	}
	return err
}
