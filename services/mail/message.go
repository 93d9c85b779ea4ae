package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/services/mail/letter"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/lazy"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
)

const (
	// marks change at any time, so they are read anew for every message that is shown.
	marks = fieldRead | fieldFlagged | fieldDeleted
	// shownFields is what showing a message takes; fullFields what changing it does.
	shownFields = marks | fieldDate | fieldHeaders
	fullFields  = shownFields | fieldFlag | fieldMessageID
)

// fingerprint is the same for a message in every mailbox.
func (r *row) fingerprint() string {
	if r.head.MessageID != "" {
		return rawjson.Hash(r.head.MessageID)
	}
	return rawjson.Hash(r.head.Subject, r.head.From, r.head.To)
}

// publicID holds all that is needed to find the message, and to notice that the row is another one's.
func (r *row) publicID() string { return fmt.Sprintf("m%d-%s-%.8s", r.id, r.box.key, r.fingerprint()) }

// itemOf names a message in the journal, the same under each of its Gmail labels.
func itemOf(where place, id int) string { return where.Account + "/" + strconv.Itoa(id) }

func newestFirst(a, b *row) int { return cmp.Or(cmp.Compare(b.date, a.date), cmp.Compare(b.id, a.id)) }

type shownMessage struct {
	ID      string   `json:"id"`
	Date    string   `json:"date,omitempty"`
	From    string   `json:"from"`
	To      []string `json:"to,omitempty"`
	Subject string   `json:"subject"`
	Account string   `json:"account"`
	Mailbox string   `json:"mailbox"`
	Unread  bool     `json:"unread"`
	Flagged bool     `json:"flagged"`
	Color   string   `json:"color,omitempty"`
	Link    string   `json:"link,omitempty"`
	Snippet string   `json:"snippet,omitempty"`
	tool.Origin
}

var colors = []string{"red", "orange", "yellow", "green", "blue", "purple", "grey"}

func (v view) show(r *row) shownMessage {
	shown := shownMessage{
		ID: r.publicID(), From: letter.Join(r.head.From), To: letter.Strings(r.head.To), Subject: r.head.Subject,
		Account: v.accountName(r.box.account), Mailbox: r.box.place.Path, Unread: !r.read, Flagged: r.flagged,
		Origin: tool.Others(!r.box.holdsOwn(), "from", "to", "cc", "bcc", "reply_to", "subject", "snippet", "body", "attachments"),
	}
	if r.date != 0 {
		shown.Date = dates.Time(time.Unix(r.date, 0).In(v.now.Location()))
	}
	if r.flagged && r.has(fieldFlag) && r.flag >= 0 && int(r.flag) < len(colors) {
		shown.Color = colors[r.flag]
	}
	if r.head.MessageID != "" {
		shown.Link = "message://" + url.PathEscape("<"+r.head.MessageID+">")
	}
	return shown
}

// refresh reads the rows' marks anew, and whatever else they lack of fields.
func (s *service) refresh(ctx context.Context, rows []*row, fields field, missed gaps) error {
	for _, r := range rows {
		r.known &^= marks | fieldFlag
	}
	return s.fetch(ctx, rows, fields, missed)
}

// look reads messages as they are now. Those that are gone come back as deleted.
func (s *service) look(ctx context.Context, rows ...*row) error {
	return strictly(func(missed gaps) error { return s.refresh(ctx, rows, fullFields, missed) })
}

func unchecked(box *mailbox, cause error) error {
	if errors.Is(cause, errNotLoaded) {
		return fault.New(fault.Timeout, "Mail did not answer in time about the mailbox %s.", plain.Quote(box.name()))
	}
	return cause
}

var (
	idForm = lazy.Regexp(`^m(\d{1,15})-([\w-]{8})-([\w-]{8})$`)

	errStale = fault.New(fault.NotFound, "There is no such message, or no longer: its id changes when it moves.").
			WithFix("Search again with mail_search, or give the message's link, which outlasts a move.")
)

// found is what became of one id.
type found struct {
	id  string
	row *row
	err error
}

// resolve reads the messages that ids and links name. To change a message, its link must name just one.
func (s *service) resolve(ctx context.Context, v view, ids []string, toChange bool) ([]found, error) {
	all := make([]found, len(ids))
	var rows []*row
	for i, id := range ids {
		f := &all[i]
		f.id = id
		parts := idForm().FindStringSubmatch(id)
		switch messageID, isLink := linkTarget(id); {
		case isLink:
			if f.row, f.err = s.follow(ctx, v, messageID, toChange); f.err != nil && !fault.Is(f.err, fault.NotFound) && !fault.Is(f.err, fault.Ambiguous) {
				return nil, f.err
			}
		case parts == nil:
			f.err = fault.New(fault.NotFound, "%s is not the id or link of a message.", plain.Quote(id)).WithFix("Use an id or a link from mail_search.")
		default:
			number, _ := strconv.Atoi(parts[1])
			if box := v.find(func(b *mailbox) bool { return b.key == parts[2] }); box != nil {
				f.row = &row{box: box, id: number}
			} else {
				f.err = errStale
			}
		}
		if f.row != nil {
			rows = append(rows, f.row)
		}
	}
	if err := s.look(ctx, rows...); err != nil {
		return nil, err
	}
	for i, f := range all {
		if f.row != nil && (f.row.deleted || idForm().MatchString(f.id) && f.row.publicID() != f.id) {
			all[i].row, all[i].err = nil, errStale
		}
	}
	return all, nil
}

func (s *service) resolveOne(ctx context.Context, v view, id string, toChange bool) (*row, error) {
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

func isEnabledAndDistinct(b *mailbox) bool { return b.account.Enabled && holdsDistinct(b) }

// follow finds the message with a Message-ID, outside the Trash if it is in both.
func (s *service) follow(ctx context.Context, v view, messageID string, toChange bool) (*row, error) {
	boxes, missed := keep(v.boxes(), isEnabledAndDistinct), gaps{}
	matches := func(r *row) bool { return r.messageID == messageID || r.head != nil && r.head.MessageID == messageID }
	live := func(rows []*row) ([]*row, error) {
		err := s.look(ctx, rows...)
		rows = withoutLabelTwins(keep(rows, func(r *row) bool { return !r.deleted }))
		if kept := keep(rows, func(r *row) bool { return !r.box.discards }); kept != nil {
			rows = kept
		}
		return rows, err
	}
	var rows []*row
	var err error
	if !toChange {
		for _, box := range boxes {
			rows = append(rows, keep(box.rows, matches)...)
		}
		rows, err = live(rows)
	}
	if err == nil && rows == nil {
		if rows, err = s.everyRow(ctx, boxes, fieldMessageID, missed); err == nil {
			rows, err = live(keep(rows, matches))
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
			several.Candidates, shown = append(several.Candidates, r.publicID()), append(shown, r.publicID()+" ("+v.path(r.box)+")")
		}
		return nil, several.WithFix("Use one of: %s.", strings.Join(shown, ", "))
	}
	return rows[0], nil
}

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
		func(r *row) key { return key{account: r.box.account, id: r.id} },
		func(r *row) key {
			if r.head == nil || r.head.MessageID == "" {
				return key{account: r.box.account, id: r.id}
			}
			return key{account: r.box.account, messageID: r.head.MessageID}
		},
	} {
		for _, r := range rows {
			if !r.box.account.gmail || r.box.discards || lost[r] {
				continue
			}
			switch rival := chosen[keyOf(r)]; {
			case rival == nil || rival == r:
				chosen[keyOf(r)] = r
			case rival.box.role == roleAll:
				chosen[keyOf(r)], lost[rival] = r, true
			default:
				lost[r] = true
			}
		}
	}
	return slices.DeleteFunc(rows, func(r *row) bool { return lost[r] })
}
