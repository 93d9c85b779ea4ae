package store

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/refresh"
	"kairos/shared/text/lazy"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// Fingerprint is the same for a message in every mailbox.
func (r *Message) Fingerprint() string {
	if r.Header.MessageID != "" {
		return rawjson.Hash(r.Header.MessageID)
	}
	return rawjson.Hash(r.Header.Subject, r.Header.From, r.Header.To)
}

// PublicID holds all that is needed to find the message, and to notice that the row is another one's.
func (r *Message) PublicID() string {
	return fmt.Sprintf("m%d-%s-%.8s", r.ID, r.Box.Key, r.Fingerprint())
}

// ItemOf names a message in the journal, the same under each of its Gmail labels.
func ItemOf(where index.BoxID, id int) string { return where.Account + "/" + strconv.Itoa(id) }

var (
	idForm = lazy.Regexp(`^m(\d{1,15})-([\w-]{8})-([\w-]{8})$`)

	errStale = fault.New(fault.NotFound, "There is no such message, or no longer: its id changes when it moves.").
			WithFix("Search again with mail_search, or give the message's link, which outlasts a move.")
)

func parseID(id string) (number int, boxKey string, ok bool) {
	parts := idForm().FindStringSubmatch(id)
	if parts == nil {
		return 0, "", false
	}
	number, err := strconv.Atoi(parts[1])
	return number, parts[2], err == nil
}

// Resolved is what became of one id.
type Resolved struct {
	ID  string
	Row *Message
	Err error
}

// Resolve reads the messages that ids and links name. To change a message, its link must name just one.
func (s *Store) Resolve(ctx context.Context, v mailbox.View, ids []string, toChange bool) ([]Resolved, error) {
	all := make([]Resolved, len(ids))
	var rows []*Message
	for i, id := range ids {
		f := &all[i]
		f.ID = id
		number, boxKey, isID := parseID(id)
		switch messageID, isLink := linkTarget(id); {
		case isLink:
			f.Row, f.Err = s.findByLink(ctx, v, messageID, toChange)
			concernsOnlyThisLink := fault.Is(f.Err, fault.NotFound, fault.Ambiguous)
			if f.Err != nil && !concernsOnlyThisLink {
				return nil, f.Err
			}
		case !isID:
			f.Err = fault.New(fault.NotFound, "%s is not the id or link of a message.", safetext.Quote(id)).WithFix("Use an id or a link from mail_search.")
		default:
			if box := v.Find(func(b *mailbox.Mailbox) bool { return b.Key == boxKey }); box != nil {
				f.Row = MessageWithID(box, number)
			} else {
				f.Err = errStale
			}
		}
		if f.Row != nil {
			rows = append(rows, f.Row)
		}
	}
	if err := s.RereadInPlace(ctx, v, rows, toChange); err != nil {
		return nil, err
	}
	for i, f := range all {
		holdsAnother := func() bool { return idForm().MatchString(f.ID) && f.Row.PublicID() != f.ID }
		if f.Row != nil && (f.Row.Deleted || holdsAnother()) {
			all[i].Row = nil
			all[i].Err = errStale
		}
	}
	return all, nil
}

// ResolveOne is Resolve for one id or link.
func (s *Store) ResolveOne(ctx context.Context, v mailbox.View, id string, toChange bool) (*Message, error) {
	all, err := s.Resolve(ctx, v, []string{id}, toChange)
	if err != nil {
		return nil, err
	}
	return all[0].Row, all[0].Err
}

func linkTarget(link string) (messageID string, ok bool) {
	if scheme, rest, _ := strings.Cut(link, ":"); strings.EqualFold(scheme, "message") {
		if unescaped, err := url.PathUnescape(rest); err == nil {
			rest = unescaped
		}
		messageID = strings.Trim(strings.TrimLeft(rest, "/"), "<>")
	}
	return messageID, messageID != ""
}

// findByLink finds the message with a Message-ID, outside the Trash if it is in both.
func (s *Store) findByLink(ctx context.Context, v mailbox.View, messageID string, toChange bool) (*Message, error) {
	boxes := list.Keep(v.Boxes(), mailbox.IsEnabledAndDistinct)
	missed := mailbox.Gaps{}
	matches := func(r *index.Row) bool { return r.MessageID == messageID && !r.Deleted }
	live := func(rows []*Message) ([]*Message, error) {
		err := s.reread(ctx, fullFields, rows)
		rows = WithoutLabelTwins(list.Keep(rows, func(r *Message) bool { return !r.Deleted }))
		if kept := list.Keep(rows, func(r *Message) bool { return !r.Box.IsTrashOrJunk }); kept != nil {
			rows = kept
		}
		return rows, err
	}
	var rows []*Message
	var err error
	if !toChange {
		for _, box := range boxes {
			for _, facts := range list.Keep(s.Index.Held(box.ID).Rows, matches) {
				rows = append(rows, MessageOf(box, facts))
			}
		}
		rows, err = live(rows)
	}
	if err == nil && rows == nil {
		// The message may have just moved, and a write must see every copy.
		current := refresh.With(ctx, refresh.Demands{Fresh: true})
		if rows, err = s.EveryRow(current, v, boxes, missed, index.MessageID, matches); err == nil {
			rows, err = live(rows)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(missed) > 0 && (toChange || rows == nil):
		return nil, fault.New(fault.Timeout, "Not every mailbox could be searched for that link in time.").WithFix("Ask again, or use an id from mail_search.")
	case rows == nil:
		return nil, errStale
	case len(rows) > 1 && toChange:
		several := fault.New(fault.Ambiguous, "That link names %d copies of a message.", len(rows))
		var shown []string
		for _, r := range rows {
			several.Candidates = append(several.Candidates, r.PublicID())
			shown = append(shown, r.PublicID()+" ("+v.Path(r.Box)+")")
		}
		return nil, several.WithFix("Use one of: %s.", strings.Join(shown, ", "))
	}
	return rows[0], nil
}
