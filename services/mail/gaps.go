package mail

import (
	"slices"

	"kairos/shared/tool"
)

// gaps collects the mailboxes that a call could not cover.
type gaps map[*mailbox]error

func (g gaps) add(err error, boxes ...*mailbox) {
	for _, box := range boxes {
		if g[box] == nil && err != nil {
			g[box] = err
		}
	}
}

// list names them in the order of boxes, those with the same reason together.
func (g gaps) list(v view, boxes []*mailbox) (listed []tool.Gap) {
	for _, box := range boxes {
		if g[box] == nil {
			continue
		}
		gap := tool.GapOf(v.path(box), g[box])
		if at := slices.IndexFunc(listed, func(other tool.Gap) bool { return other.Why == gap.Why }); at >= 0 {
			listed[at].What += ", " + gap.What
		} else {
			listed = append(listed, gap)
		}
	}
	return listed
}

// unlisted names the accounts of which Mail did not give every mailbox. An empty name stands for all.
func (v view) unlisted(accountName string) (listed []tool.Gap) {
	only, _ := v.account(accountName) // the caller has refused a wrong name
	for _, a := range v.accounts {
		if a.Unlisted && a.Enabled && (accountName == "" || a == only) {
			listed = append(listed, tool.Gap{What: "mailboxes of " + v.accountName(a), Why: "Mail does not list them all. Ask again, or restart Mail."})
		}
	}
	return listed
}

// withoutInbox names the accounts whose unread mail cannot be counted.
func (v view) withoutInbox() (listed []tool.Gap) {
	for _, a := range v.accounts {
		if a.Enabled && !a.isLocal() && a.boxes != nil && len(a.withRole(roleInbox)) == 0 {
			listed = append(listed, tool.Gap{What: v.accountName(a), Why: "Mail does not tell which mailbox is its inbox. Name it in mailbox."})
		}
	}
	return listed
}
