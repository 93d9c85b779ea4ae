package mail

import (
	"context"
	"math"
	"path"

	"kairos/shared/fault"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type tallyJob struct {
	Place place `json:"place"`
	Most  int   `json:"most"`
}

type tally struct {
	Messages int `json:"messages"`
	Unread   int `json:"unread"`
	// Approximate marks Mail's own figures.
	Approximate bool `json:"approximate,omitempty"`
}

var (
	tallyScript = reading[[]tallyJob, []*tally]("tally")

	errNotCounted = fault.New(fault.Timeout, "Mail gave no count in time.").WithFix("Ask for this mailbox alone with mail_unread.")
)

// mostCounted is the size up to which a mailbox's messages are counted one by one.
const mostCounted = 5000

func (s *service) tallies(ctx context.Context, v view, boxes []*mailbox) (map[*mailbox]*tally, []tool.Gap, error) {
	counts, missed := map[*mailbox]*tally{}, gaps{}
	var reachable []*mailbox
	// Only the first contact is kept short, so it is a probe where there are several accounts.
	if len(byAccount(boxes)) > 1 {
		if err := s.probe(ctx, boxes, missed); err != nil {
			return nil, nil, err
		}
	}
	jobs := []tallyJob{}
	for _, box := range keep(boxes, func(b *mailbox) bool { return missed[b] == nil }) {
		job := tallyJob{box.place, mostCounted}
		// Exchange's figure for a large inbox can be a third of the truth.
		if box.unread < 0 || box.account.Type == "unknown" && box.role == roleInbox {
			job.Most = math.MaxInt32
		}
		jobs, reachable = append(jobs, job), append(reachable, box)
	}
	answers, err := ask(ctx, s, tallyScript, jobs)
	if err != nil {
		return nil, nil, err
	}
	for i, answer := range answers {
		if counts[reachable[i]] = answer; answer == nil {
			missed.add(errNotCounted, reachable[i])
		}
	}
	return counts, missed.list(v, boxes), nil
}

type shownMailbox struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Account string `json:"account,omitempty"`
	Role    string `json:"role,omitempty"`
	*tally
}

func (v view) showMailbox(box *mailbox, counts *tally) shownMailbox {
	return shownMailbox{Name: path.Base(box.place.Path), Path: v.path(box), Role: box.role, tally: counts}
}

type shownAccount struct {
	ID        string         `json:"id,omitempty"`
	Name      string         `json:"name"`
	Addresses []string       `json:"addresses,omitempty"`
	Enabled   bool           `json:"enabled"`
	Mailboxes []shownMailbox `json:"mailboxes"`
}

type mailboxesResult struct {
	Accounts   []shownAccount `json:"accounts"`
	Incomplete []tool.Gap     `json:"incomplete,omitempty"`
}

func (s *service) mailboxesTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_mailboxes", Title: "List mailboxes", Example: `{}`,
		Description: "The accounts with their addresses and mailboxes: path, role and counts.",
	}, locked(s, func(ctx context.Context, call worker.Call, _ struct{}) (mailboxesResult, error) {
		result := mailboxesResult{Accounts: []shownAccount{}}
		v, err := s.view(ctx, call, 0)
		if err != nil {
			return result, err
		}
		counts, missed, err := s.tallies(ctx, v, keep(v.boxes(), func(b *mailbox) bool { return b.account.Enabled }))
		for _, a := range v.accounts {
			shown := shownAccount{a.ID, v.accountName(a), a.Addresses, a.Enabled, []shownMailbox{}}
			for _, box := range a.boxes {
				shown.Mailboxes = append(shown.Mailboxes, v.showMailbox(box, counts[box]))
			}
			result.Accounts = append(result.Accounts, shown)
		}
		result.Incomplete = append(v.unlisted(""), missed...)
		return result, err
	}))
}

type unreadArgs struct {
	Mailbox string `json:"mailbox" help:"Default: the inboxes"`
	Account string `json:"account"`
}

type unreadResult struct {
	TotalUnread int            `json:"total_unread"`
	Mailboxes   []shownMailbox `json:"mailboxes"`
	Incomplete  []tool.Gap     `json:"incomplete,omitempty"`
}

func (s *service) unreadTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_unread", Title: "Count unread mail", Example: `{}`,
		Description: "How many messages are unread. To list them, use mail_search with unread_only.",
	}, locked(s, func(ctx context.Context, call worker.Call, args unreadArgs) (unreadResult, error) {
		result := unreadResult{Mailboxes: []shownMailbox{}}
		v, err := s.view(ctx, call, fresh)
		if err != nil {
			return result, err
		}
		boxes, err := v.choose(args.Account, args.Mailbox, func(b *mailbox) bool { return b.role == roleInbox })
		if err != nil {
			return result, err
		}
		counts, missed, err := s.tallies(ctx, v, boxes)
		for _, box := range keep(boxes, func(b *mailbox) bool { return counts[b] != nil }) {
			shown := v.showMailbox(box, counts[box])
			shown.Account = v.accountName(box.account)
			result.Mailboxes, result.TotalUnread = append(result.Mailboxes, shown), result.TotalUnread+shown.Unread
		}
		result.Incomplete = append(v.unlisted(args.Account), missed...)
		for _, a := range v.accounts {
			if args == (unreadArgs{}) && a.Enabled && !a.isLocal() && a.boxes != nil && len(a.withRole(roleInbox)) == 0 {
				result.Incomplete = append(result.Incomplete, tool.Gap{What: v.accountName(a), Why: "Mail does not tell which mailbox is its inbox. Name it in mailbox."})
			}
		}
		return result, err
	}))
}
