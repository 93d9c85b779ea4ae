package mailbox

import (
	"slices"

	"kairos/shared/tool"
)

// Gaps collects the mailboxes that a call could not cover.
type Gaps map[*Mailbox]error

func (g Gaps) Add(err error, boxes ...*Mailbox) {
	for _, box := range boxes {
		if g[box] == nil && err != nil {
			g[box] = err
		}
	}
}

// List names them in the order of boxes, those with the same reason together.
func (g Gaps) List(v View, boxes []*Mailbox) (listed []tool.Gap) {
	for _, box := range boxes {
		if g[box] == nil {
			continue
		}
		gap := tool.GapOf(v.Path(box), g[box])
		if at := slices.IndexFunc(listed, func(other tool.Gap) bool { return other.Why == gap.Why }); at >= 0 {
			listed[at].What += ", " + gap.What
		} else {
			listed = append(listed, gap)
		}
	}
	return listed
}

// Unlisted names the accounts of which Mail did not give every mailbox. An empty name stands for all.
func (v View) Unlisted(accountName string) (listed []tool.Gap) {
	only, _ := v.Account(accountName) // the caller has refused a wrong name
	for _, a := range v.Accounts {
		if a.Unlisted && a.Enabled && (accountName == "" || a == only) {
			listed = append(listed, tool.Gap{What: "mailboxes of " + v.AccountName(a), Why: "Mail does not list them all. Ask again, or restart Mail."})
		}
	}
	return listed
}

// WithoutInbox names the accounts whose unread mail cannot be counted.
func (v View) WithoutInbox() (listed []tool.Gap) {
	for _, a := range v.Accounts {
		if a.Enabled && !a.IsLocal() && a.Boxes != nil && len(a.WithRole(RoleInbox)) == 0 {
			listed = append(listed, tool.Gap{What: v.AccountName(a), Why: "Mail does not tell which mailbox is its inbox. Name it in mailbox."})
		}
	}
	return listed
}
