package mail

import (
	"context"
	"errors"
	"math"
	"path"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/api/health"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/refresh"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type tallyJob struct {
	BoxID index.BoxID `json:"place"`
	Most  int         `json:"most"`
}

var (
	tallyScript = osa.Read[[]tallyJob, []*result.MailboxCounts]("tally", library, osa.From(&scripts, "tally"))

	errNotCounted = fault.New(fault.Timeout, "Mail gave no count in time.").WithFix("Ask for this mailbox alone with mail_unread.")
)

// mostCounted is the size up to which a mailbox's messages are counted one by one.
const mostCounted = 5000

func (s Manager) tallies(ctx context.Context, v view, boxes []*mailbox) (map[*mailbox]*result.MailboxCounts, []tool.Gap, error) {
	counts := map[*mailbox]*result.MailboxCounts{}
	missed := gaps{}
	var reachable []*mailbox
	// Only the index's checks are kept short, so they come first where there are several accounts.
	if slices.ContainsFunc(boxes, func(b *mailbox) bool { return b.account != boxes[0].account }) {
		var needs []index.Need
		for _, box := range boxes {
			needs = append(needs, index.Need{BoxID: box.ID, Life: refresh.Brief, CheckOnly: true})
		}
		snapshot, err := s.load(ctx, v, needs)
		if err != nil {
			return nil, nil, err
		}
		for _, box := range boxes {
			if cause := snapshot.Boxes[box.ID].Err; errors.Is(cause, index.ErrStalled) {
				missed.add(cause, box)
			}
		}
	}
	jobs := []tallyJob{}
	for _, box := range keep(boxes, func(b *mailbox) bool { return missed[b] == nil }) {
		job := tallyJob{box.ID, mostCounted}
		if box.unread < 0 || box.isExchangeInbox() {
			job.Most = math.MaxInt32
		}
		jobs = append(jobs, job)
		reachable = append(reachable, box)
	}
	answers, err := tallyScript.Run(ctx, s.app, jobs)
	if err != nil {
		return nil, nil, err
	}
	for i, answer := range answers {
		counts[reachable[i]] = answer
		if answer == nil {
			missed.add(errNotCounted, reachable[i])
		}
	}
	return counts, missed.list(v, boxes), nil
}

func showMailbox(v view, box *mailbox, counts *result.MailboxCounts) result.Mailbox {
	return result.Mailbox{Name: path.Base(box.ID.Path), Path: v.path(box), Role: box.role, MailboxCounts: counts}
}

func (s Manager) mailboxesTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_mailboxes", Title: "List mailboxes", Example: `{}`,
		Description: "The accounts with their addresses and mailboxes: path, role and counts.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (result.Mailboxes, error) {
		response := result.Mailboxes{Accounts: []result.MailAccount{}}
		v, err := s.presentView(ctx, call)
		if err != nil {
			return response, err
		}
		counts, missed, err := s.tallies(ctx, v, keep(v.boxes(), func(b *mailbox) bool { return b.account.Enabled }))
		for _, a := range v.accounts {
			shown := result.MailAccount{ID: a.ID, Name: v.accountName(a), Addresses: a.Addresses, Enabled: a.Enabled, Mailboxes: []result.Mailbox{}}
			for _, box := range a.boxes {
				shown.Mailboxes = append(shown.Mailboxes, showMailbox(v, box, counts[box]))
			}
			response.Accounts = append(response.Accounts, shown)
		}
		response.Incomplete = append(v.unlisted(""), missed...)
		return response, err
	})
}

type unreadArgs struct {
	Mailbox string `json:"mailbox" help:"Default: the inboxes"`
	Account string `json:"account"`
}

func (s Manager) unreadTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_unread", Title: "Count unread mail", Example: `{}`,
		Description: "How many messages are unread. To list them, use mail_search with unread_only.",
	}, s.unread)
}

func (s Manager) unread(ctx context.Context, call worker.Call, args unreadArgs) (result.MailUnread, error) {
	response := result.MailUnread{Mailboxes: []result.Mailbox{}}
	v, err := s.view(ctx, call)
	if err != nil {
		return response, err
	}
	boxes, err := v.choose(args.Account, args.Mailbox, func(b *mailbox) bool { return b.role == roleInbox })
	if err != nil {
		return response, err
	}
	counts, missed, err := s.tallies(ctx, v, boxes)
	for _, box := range keep(boxes, func(b *mailbox) bool { return counts[b] != nil }) {
		shown := showMailbox(v, box, counts[box])
		shown.Account = v.accountName(box.account)
		response.Mailboxes = append(response.Mailboxes, shown)
		response.TotalUnread = response.TotalUnread + shown.Unread
	}
	response.Incomplete = append(v.unlisted(args.Account), missed...)
	if args == (unreadArgs{}) {
		response.Incomplete = append(response.Incomplete, v.withoutInbox()...)
	}
	return response, err
}

func (s Manager) collections(ctx context.Context) (all []access.Collection, err error) {
	v, err := s.viewOfAll(ctx, time.Time{})
	for _, a := range v.accounts {
		if !a.isLocal() {
			all = append(all, a.collection())
		}
	}
	return all, err
}

func (s Manager) permit(ctx context.Context) error {
	_, err := s.collections(ctx)
	return err
}

func (s Manager) check(ctx context.Context) []health.Check {
	accounts, err := s.collections(ctx)
	checks := []health.Check{health.Of(app, "permission", "Kairos may control Mail.", err)}
	if err == nil && accounts == nil {
		checks = append(checks, health.Check{App: app, Check: "accounts", Status: health.Warning, Detail: "Mail has no account.", Fix: "Add one in Mail > Settings > Accounts."})
	}
	return checks
}
