package finding

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/list"
	"kairos/shared/tool"
)

// groupBySender counts the hits for each address, the most frequent first.
func (s *Finder) groupBySender(ctx context.Context, v mailbox.View, q query, hits []*store.Message, response *result.MailSearch) error {
	type group struct {
		newest           *store.Message
		messages, unread int
	}
	var groups []*group
	byAddress := map[string]*group{}
	for _, r := range hits {
		from := r.From()
		key := strings.ToLower(cmp.Or(from.Address, from.Name))
		if byAddress[key] == nil {
			byAddress[key] = &group{newest: r}
			groups = append(groups, byAddress[key])
		}
		byAddress[key].messages++
		if !r.Read {
			byAddress[key].unread++
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.messages, a.messages) })
	page, _ := tool.Select(groups, q.offset, q.limit)
	var newest []*store.Message
	for _, g := range page {
		newest = append(newest, g.newest)
	}
	if err := s.Fetch(ctx, v, newest, index.Headers, mailbox.Gaps{}); err != nil {
		return err
	}
	if !response.HasMore {
		response.Total = new(len(groups))
	}
	response.HasMore = response.HasMore || len(groups) > q.offset+len(page)
	response.Senders = []result.MailSender{}
	for _, g := range page {
		shown := result.MailSender{
			From: g.newest.From().String(), Count: g.messages, Unread: g.unread,
			Latest: v.Date(g.newest.Date), Origin: tool.Others(!g.newest.Box.HoldsOwnMail() || !v.IsMine(g.newest.From()), "from", "unsubscribe"),
		}
		if head := g.newest.Head; head != nil {
			shown.Bulk = &head.Bulk
			shown.Unsubscribe = head.Unsubscribe
		}
		response.Senders = append(response.Senders, shown)
	}
	if unread := list.Keep(newest, func(r *store.Message) bool { return r.Header == nil }); unread != nil {
		response.Incomplete = append(response.Incomplete, tool.GapOf("the unsubscribe addresses of "+list.Count(len(unread), "sender"), index.ErrNotLoaded))
	}
	return nil
}
