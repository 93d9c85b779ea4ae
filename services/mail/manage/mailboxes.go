package manage

import (
	"context"
	"errors"
	"math"
	"path"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/shared/api/health"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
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
	tallyScript = osa.Read[[]tallyJob, []*result.MailboxCounts]("tally", mailbox.Library, osa.From(&scripts, "tally"))

	errNotCounted = fault.New(fault.Timeout, "Mail gave no count in time.").WithFix("Ask for this mailbox alone with mail_unread.")
)

func (s Manager) tallies(ctx context.Context, v mailbox.View, boxes []*mailbox.Mailbox) (map[*mailbox.Mailbox]*result.MailboxCounts, []tool.Gap, error) {
	counts := map[*mailbox.Mailbox]*result.MailboxCounts{}
	missed := mailbox.Gaps{}
	var reachable []*mailbox.Mailbox
	// Only the index's checks are kept short, so they come first where there are several accounts.
	if slices.ContainsFunc(boxes, func(b *mailbox.Mailbox) bool { return b.Account != boxes[0].Account }) {
		var needs []index.Need
		for _, box := range boxes {
			needs = append(needs, index.Need{BoxID: box.ID, Life: refresh.Brief, CheckOnly: true})
		}
		snapshot, err := s.Load(ctx, v, needs)
		if err != nil {
			return nil, nil, err
		}
		for _, box := range boxes {
			if cause := snapshot.Boxes[box.ID].Err; errors.Is(cause, index.ErrStalled) {
				missed.Add(cause, box)
			}
		}
	}
	jobs := []tallyJob{}
	for _, box := range list.Keep(boxes, func(b *mailbox.Mailbox) bool { return missed[b] == nil }) {
		job := tallyJob{box.ID, mailbox.MostCounted}
		if box.Unread < 0 || box.IsExchangeInbox() {
			job.Most = math.MaxInt32
		}
		jobs = append(jobs, job)
		reachable = append(reachable, box)
	}
	answers, err := tallyScript.Run(ctx, s.App, jobs)
	if err != nil {
		return nil, nil, err
	}
	for i, answer := range answers {
		counts[reachable[i]] = answer
		if answer == nil {
			missed.Add(errNotCounted, reachable[i])
		}
	}
	return counts, missed.List(v, boxes), nil
}

func showMailbox(v mailbox.View, box *mailbox.Mailbox, counts *result.MailboxCounts) result.Mailbox {
	return result.Mailbox{Name: path.Base(box.ID.Path), Path: v.Path(box), Role: box.Role, MailboxCounts: counts}
}

func (s Manager) MailboxesTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_mailboxes", Title: "List mailboxes", Example: `{}`,
		Description: "The accounts with their addresses and mailboxes: path, role and counts.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (result.Mailboxes, error) {
		response := result.Mailboxes{Accounts: []result.MailAccount{}}
		v, err := s.PresentView(ctx, call)
		if err != nil {
			return response, err
		}
		counts, missed, err := s.tallies(ctx, v, list.Keep(v.Boxes(), func(b *mailbox.Mailbox) bool { return b.Account.Enabled }))
		for _, a := range v.Accounts {
			shown := result.MailAccount{ID: a.ID, Name: v.AccountName(a), Addresses: a.Addresses, Enabled: a.Enabled, Mailboxes: []result.Mailbox{}}
			for _, box := range a.Boxes {
				shown.Mailboxes = append(shown.Mailboxes, showMailbox(v, box, counts[box]))
			}
			response.Accounts = append(response.Accounts, shown)
		}
		response.Incomplete = append(v.Unlisted(""), missed...)
		return response, err
	})
}

type unreadArgs struct {
	Mailbox string `json:"mailbox" help:"Default: the inboxes"`
	Account string `json:"account"`
}

func (s Manager) UnreadTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_unread", Title: "Count unread mail", Example: `{}`,
		Description: "How many messages are unread. To list them, use mail_search with unread_only.",
	}, s.unread)
}

func (s Manager) unread(ctx context.Context, call worker.Call, args unreadArgs) (result.MailUnread, error) {
	response := result.MailUnread{Mailboxes: []result.Mailbox{}}
	v, err := s.View(ctx, call)
	if err != nil {
		return response, err
	}
	boxes, err := v.Choose(args.Account, args.Mailbox, func(b *mailbox.Mailbox) bool { return b.Role == mailbox.RoleInbox })
	if err != nil {
		return response, err
	}
	counts, missed, err := s.tallies(ctx, v, boxes)
	for _, box := range list.Keep(boxes, func(b *mailbox.Mailbox) bool { return counts[b] != nil }) {
		shown := showMailbox(v, box, counts[box])
		shown.Account = v.AccountName(box.Account)
		response.Mailboxes = append(response.Mailboxes, shown)
		response.TotalUnread = response.TotalUnread + shown.Unread
	}
	response.Incomplete = append(v.Unlisted(args.Account), missed...)
	if args == (unreadArgs{}) {
		response.Incomplete = append(response.Incomplete, v.WithoutInbox()...)
	}
	return response, err
}

func (s Manager) Collections(ctx context.Context) (all []access.Collection, err error) {
	v, err := s.ViewOfAll(ctx, time.Time{})
	for _, a := range v.Accounts {
		if !a.IsLocal() {
			all = append(all, a.Collection())
		}
	}
	return all, err
}

func (s Manager) Check(ctx context.Context) []health.Check {
	accounts, err := s.Collections(ctx)
	checks := []health.Check{health.Of(mailbox.App, "permission", "Kairos may control Mail.", err)}
	if err == nil && accounts == nil {
		checks = append(checks, health.Check{App: mailbox.App, Check: "accounts", Status: health.Warning, Detail: "Mail has no account.", Fix: "Add one in Mail > Settings > Accounts."})
	}
	return checks
}
