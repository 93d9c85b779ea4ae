package mail

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

// view is Mail as one connection sees it. Everything that a call can reach comes from here.
type view struct {
	// layout also has what the connection may not see.
	layout   *layout
	accounts []*account
	now      time.Time
}

// viewFor shows the accounts that a call may see.
func (l *layout) viewFor(call worker.Call) view {
	return view{l, keep(l.accounts, func(a *account) bool {
		isEmptyLocalStore := a.isLocal() && a.boxes == nil && !a.Unlisted
		return call.Rights.Sees(app, a.collection()) && !isEmptyLocalStore
	}), call.Now}
}

// date is a message's date as results show it.
func (v view) date(seconds int64) string {
	return dates.Time(time.Unix(seconds, 0).In(v.now.Location()))
}

// accountName is a name that tools accept. Where two accounts share one, the start of the id is added.
func (v view) accountName(a *account) string {
	if slices.ContainsFunc(v.accounts, func(other *account) bool { return other != a && fold.Name(other.Name) == fold.Name(a.Name) }) {
		return fmt.Sprintf("%s (%.8s)", a.Name, a.ID)
	}
	return a.Name
}

func (v view) path(box *mailbox) string {
	at := v.accountName(box.account) + "/" + box.ID.Path
	if box.ID.Twin > 0 {
		at += fmt.Sprintf(" (%d)", box.ID.Twin+1)
	}
	return at
}

func (v view) boxes() (all []*mailbox) {
	for _, a := range v.accounts {
		all = append(all, a.boxes...)
	}
	return all
}

func (v view) find(match func(*mailbox) bool) *mailbox {
	all := v.boxes()
	if at := slices.IndexFunc(all, match); at >= 0 {
		return all[at]
	}
	return nil
}

func (v view) at(where index.BoxID) *mailbox {
	return v.find(func(b *mailbox) bool { return b.ID == where })
}

// account finds one by name, id or address.
func (v view) account(wanted string) (*account, error) {
	found, err := names.Find("account", wanted, v.accounts, func(a *account) access.Collection {
		return access.Collection{ID: a.ID, Name: a.Name, Path: v.accountName(a)}
	})
	if owners := v.owners(wanted); fault.Is(err, fault.NotFound) && len(owners) == 1 {
		return owners[0], nil
	}
	return found, err
}

func (v view) owners(address string) []*account {
	return slices.DeleteFunc(slices.Clone(v.accounts), func(a *account) bool { return a.address(address) == "" })
}

// address is the account's own spelling of one of its addresses, or empty.
func (a *account) address(wanted string) string {
	for _, address := range a.Addresses {
		if strings.EqualFold(address, wanted) {
			return address
		}
	}
	return ""
}

// mailbox finds one of boxes by path or name, or else by role.
func (v view) mailbox(wanted string, boxes []*mailbox) (*mailbox, error) {
	var found *mailbox
	var first error
	for _, nameOf := range []func(*mailbox) string{
		func(b *mailbox) string { return b.ID.Path },
		func(b *mailbox) string { return path.Base(b.ID.Path) },
		func(b *mailbox) string { return cmp.Or(b.role, b.ID.Path) },
	} {
		var err error
		found, err = names.Find("mailbox", wanted, boxes, func(b *mailbox) access.Collection {
			return access.Collection{Name: nameOf(b), Path: v.path(b)}
		})
		if !fault.Is(err, fault.NotFound) {
			return found, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// choose gives the mailboxes that a read tool's arguments name. A role, such as inbox,
// stands for that mailbox of every account. With no mailbox named, usual picks them.
func (v view) choose(accountName, mailboxName string, usual func(*mailbox) bool) ([]*mailbox, error) {
	boxes := slices.DeleteFunc(v.boxes(), func(b *mailbox) bool { return !b.account.Enabled })
	if accountName != "" {
		only, err := v.account(accountName)
		if err != nil {
			return nil, err
		}
		if !only.Enabled {
			return nil, fault.New(fault.Unsupported, "The account %s is switched off in Mail.", safetext.Quote(only.Name)).WithFix("Enable it in Mail > Settings > Accounts.")
		}
		boxes = slices.Clone(only.boxes)
	}
	if mailboxName == "" {
		return slices.DeleteFunc(boxes, func(b *mailbox) bool { return !usual(b) }), nil
	}
	box, err := v.mailbox(mailboxName, boxes)
	withRole := slices.DeleteFunc(boxes, func(b *mailbox) bool { return b.role != fold.Name(mailboxName) })
	if len(withRole) > 0 && (err != nil || slices.Contains(withRole, box)) {
		return withRole, nil
	}
	return []*mailbox{box}, err
}

// holdsDistinctMail leaves out Gmail's labels, whose messages are all in All Mail.
func holdsDistinctMail(b *mailbox) bool {
	return b.role != "" || b.isTrashOrJunk || !b.account.gmail || len(b.account.withRole(roleAll)) == 0
}

func isEnabledAndDistinct(b *mailbox) bool { return b.account.Enabled && holdsDistinctMail(b) }

// isUsuallySearched reports that a search covers the mailbox unasked.
func isUsuallySearched(b *mailbox) bool { return isEnabledAndDistinct(b) && !b.isTrashOrJunk }

func (v view) isMine(address message.Address) bool { return len(v.owners(address.Address)) > 0 }

func (v view) isFromMe(head *message.Head) bool { return slices.ContainsFunc(head.From, v.isMine) }

// mailboxWithRole is an account's mailbox with a role that it must have exactly once.
func (v view) mailboxWithRole(owner *account, role string) (*mailbox, error) {
	boxes := owner.withRole(role)
	title := fault.Term(access.Title(role))
	if len(boxes) == 1 {
		return boxes[0], nil
	}
	failure := fault.New(fault.NotFound, "The account %s has no %s mailbox.", safetext.Quote(v.accountName(owner)), title)
	if len(boxes) > 1 {
		failure = fault.New(fault.Ambiguous, "The account %s has more than one %s mailbox.", safetext.Quote(v.accountName(owner)), title)
	}
	for _, box := range boxes {
		failure.Candidates = append(failure.Candidates, v.path(box))
	}
	return nil, failure.WithFix("Use mail_move, with a path from mail_mailboxes.")
}

func idsOf(boxes []*mailbox) (boxIDs []index.BoxID) {
	for _, box := range boxes {
		boxIDs = append(boxIDs, box.ID)
	}
	return boxIDs
}

// comingMailbox is one that an earlier step of the batch creates.
type comingMailbox struct {
	BoxID         index.BoxID `json:"place"`
	InTrashOrJunk bool        `json:"in_trash_or_junk,omitempty"`
}

// comingMailboxes are those that earlier steps of the batch create.
func (v view) comingMailboxes(ctx context.Context) (boxes []*mailbox) {
	for _, coming := range worker.Coming[comingMailbox](ctx) {
		for _, owner := range v.layout.accounts {
			if owner.ID == coming.BoxID.Account {
				boxes = append(boxes, &mailbox{account: owner, ID: coming.BoxID, isTrashOrJunk: coming.InTrashOrJunk})
			}
		}
	}
	return boxes
}
