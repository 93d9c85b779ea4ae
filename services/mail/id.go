package mail

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"kairos/services/mail/index"
	"kairos/shared/fault"
	"kairos/shared/refresh"
	"kairos/shared/text/lazy"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// fingerprint is the same for a message in every mailbox.
func (r *row) fingerprint() string {
	if r.head.MessageID != "" {
		return rawjson.Hash(r.head.MessageID)
	}
	return rawjson.Hash(r.head.Subject, r.head.From, r.head.To)
}

// publicID holds all that is needed to find the message, and to notice that the row is another one's.
func (r *row) publicID() string { return fmt.Sprintf("%s%.8s", r.idPrefix(), r.fingerprint()) }

// idPrefix is the part of the id that is known without reading the message's headers.
func (r *row) idPrefix() string { return fmt.Sprintf("m%d-%s-", r.ID, r.box.key) }

// itemOf names a message in the journal, the same under each of its Gmail labels.
func itemOf(where index.BoxID, id int) string { return where.Account + "/" + strconv.Itoa(id) }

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

// resolvedID is what became of one id.
type resolvedID struct {
	id  string
	row *row
	err error
}

// isStale reports that the message is gone, or that its row now holds another.
func (f resolvedID) isStale() bool {
	if f.row.Deleted {
		return true
	}
	return idForm().MatchString(f.id) && f.row.publicID() != f.id
}

// resolve reads the messages that ids and links name. To change a message, its link must name just one.
func (s *store) resolve(ctx context.Context, v view, ids []string, toChange bool) ([]resolvedID, error) {
	all := make([]resolvedID, len(ids))
	var rows []*row
	for i, id := range ids {
		f := &all[i]
		f.id = id
		number, boxKey, isID := parseID(id)
		switch messageID, isLink := linkTarget(id); {
		case isLink:
			f.row, f.err = s.findByLink(ctx, v, messageID, toChange)
			concernsOnlyThisLink := fault.Is(f.err, fault.NotFound) || fault.Is(f.err, fault.Ambiguous)
			if f.err != nil && !concernsOnlyThisLink {
				return nil, f.err
			}
		case !isID:
			f.err = fault.New(fault.NotFound, "%s is not the id or link of a message.", safetext.Quote(id)).WithFix("Use an id or a link from mail_search.")
		default:
			if box := v.find(func(b *mailbox) bool { return b.key == boxKey }); box != nil {
				f.row = unreadRow(box, number)
			} else {
				f.err = errStale
			}
		}
		if f.row != nil {
			rows = append(rows, f.row)
		}
	}
	if err := s.rereadInPlace(ctx, v, rows, toChange); err != nil {
		return nil, err
	}
	for i, f := range all {
		if f.row != nil && f.isStale() {
			all[i].row = nil
			all[i].err = errStale
		}
	}
	return all, nil
}

func (s *store) resolveOne(ctx context.Context, v view, id string, toChange bool) (*row, error) {
	all, err := s.resolve(ctx, v, []string{id}, toChange)
	if err != nil {
		return nil, err
	}
	return all[0].row, all[0].err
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
func (s *store) findByLink(ctx context.Context, v view, messageID string, toChange bool) (*row, error) {
	boxes := keep(v.boxes(), isEnabledAndDistinct)
	missed := gaps{}
	matches := func(r *index.Row) bool { return r.MessageID == messageID && !r.Deleted }
	live := func(rows []*row) ([]*row, error) {
		err := s.reread(ctx, rows...)
		rows = withoutLabelTwins(keep(rows, func(r *row) bool { return !r.Deleted }))
		if kept := keep(rows, func(r *row) bool { return !r.box.isTrashOrJunk }); kept != nil {
			rows = kept
		}
		return rows, err
	}
	var rows []*row
	var err error
	if !toChange {
		var needs []index.Need
		for _, box := range boxes {
			needs = append(needs, index.Need{BoxID: box.ID})
		}
		known := s.index.Peek(index.Want{Needs: needs})
		for _, box := range boxes {
			for _, facts := range keep(known.Boxes[box.ID].Rows, matches) {
				rows = append(rows, rowOf(box, facts))
			}
		}
		rows, err = live(rows)
	}
	if err == nil && rows == nil {
		// The message may have just moved, and a write must see every copy.
		current := refresh.With(ctx, refresh.Demands{Fresh: true})
		if rows, err = s.everyRow(current, v, boxes, missed, index.MessageID, matches); err == nil {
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
			several.Candidates = append(several.Candidates, r.publicID())
			shown = append(shown, r.publicID()+" ("+v.path(r.box)+")")
		}
		return nil, several.WithFix("Use one of: %s.", strings.Join(shown, ", "))
	}
	return rows[0], nil
}
