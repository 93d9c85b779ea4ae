package mailbox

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
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

// View is Mail as one connection sees it. Everything that a call can reach comes from here.
type View struct {
	// Layout also has what the connection may not see.
	Layout   *Layout
	Accounts []*Account
	Now      time.Time
}

// ViewFor shows the accounts that a call may see.
func (l *Layout) ViewFor(call worker.Call) View {
	return View{l, list.Keep(l.Accounts, func(a *Account) bool {
		isEmptyLocalStore := a.IsLocal() && a.Boxes == nil && !a.Unlisted
		return call.Rights.Sees(App, a.Collection()) && !isEmptyLocalStore
	}), call.Now}
}

// Date is a message's date as results show it.
func (v View) Date(seconds int64) string {
	return dates.Time(time.Unix(seconds, 0).In(v.Now.Location()))
}

// AccountName is a name that tools accept. Where two accounts share one, the start of the id is added.
func (v View) AccountName(a *Account) string {
	if slices.ContainsFunc(v.Accounts, func(other *Account) bool { return other != a && fold.Name(other.Name) == fold.Name(a.Name) }) {
		return fmt.Sprintf("%s (%.8s)", a.Name, a.ID)
	}
	return a.Name
}

func (v View) Path(box *Mailbox) string {
	at := v.AccountName(box.Account) + "/" + box.ID.Path
	if box.ID.Twin > 0 {
		at += fmt.Sprintf(" (%d)", box.ID.Twin+1)
	}
	return at
}

func (v View) Boxes() (all []*Mailbox) {
	for _, a := range v.Accounts {
		all = append(all, a.Boxes...)
	}
	return all
}

func (v View) Find(match func(*Mailbox) bool) *Mailbox {
	for _, box := range v.Boxes() {
		if match(box) {
			return box
		}
	}
	return nil
}

func (v View) At(where index.BoxID) *Mailbox {
	return v.Find(func(b *Mailbox) bool { return b.ID == where })
}

// Account finds one by name, id or address.
func (v View) Account(wanted string) (*Account, error) {
	found, err := names.Find("account", wanted, v.Accounts, func(a *Account) access.Collection {
		return access.Collection{ID: a.ID, Name: a.Name, Path: v.AccountName(a)}
	})
	if owners := v.Owners(wanted); fault.Is(err, fault.NotFound) && len(owners) == 1 {
		return owners[0], nil
	}
	return found, err
}

func (v View) Owners(address string) []*Account {
	return list.Keep(v.Accounts, func(a *Account) bool { return a.Address(address) != "" })
}

// Address is the account's own spelling of one of its addresses, or empty.
func (a *Account) Address(wanted string) string {
	for _, address := range a.Addresses {
		if strings.EqualFold(address, wanted) {
			return address
		}
	}
	return ""
}

// Mailbox finds one of boxes by path or name, or else by role.
func (v View) Mailbox(wanted string, boxes []*Mailbox) (*Mailbox, error) {
	var found *Mailbox
	var first error
	for _, nameOf := range []func(*Mailbox) string{
		func(b *Mailbox) string { return b.ID.Path },
		func(b *Mailbox) string { return path.Base(b.ID.Path) },
		func(b *Mailbox) string { return cmp.Or(b.Role, b.ID.Path) },
	} {
		var err error
		found, err = names.Find("mailbox", wanted, boxes, func(b *Mailbox) access.Collection {
			return access.Collection{Name: nameOf(b), Path: v.Path(b)}
		})
		if !fault.Is(err, fault.NotFound) {
			return found, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// Choose gives the mailboxes that a read tool's arguments name. A role, such as inbox,
// stands for that mailbox of every account. With no mailbox named, usual picks them.
func (v View) Choose(accountName, mailboxName string, usual func(*Mailbox) bool) ([]*Mailbox, error) {
	boxes := slices.DeleteFunc(v.Boxes(), func(b *Mailbox) bool { return !b.Account.Enabled })
	if accountName != "" {
		only, err := v.Account(accountName)
		if err != nil {
			return nil, err
		}
		if !only.Enabled {
			return nil, fault.New(fault.Unsupported, "The account %s is switched off in Mail.", safetext.Quote(only.Name)).WithFix("Enable it in Mail > Settings > Accounts.")
		}
		boxes = slices.Clone(only.Boxes)
	}
	if mailboxName == "" {
		return slices.DeleteFunc(boxes, func(b *Mailbox) bool { return !usual(b) }), nil
	}
	box, err := v.Mailbox(mailboxName, boxes)
	withRole := slices.DeleteFunc(boxes, func(b *Mailbox) bool { return b.Role != fold.Name(mailboxName) })
	if len(withRole) > 0 && (err != nil || slices.Contains(withRole, box)) {
		return withRole, nil
	}
	return []*Mailbox{box}, err
}

// HoldsDistinctMail leaves out Gmail's labels, whose messages are all in All Mail.
func HoldsDistinctMail(b *Mailbox) bool {
	return b.Role != "" || b.IsTrashOrJunk || !b.Account.Gmail || len(b.Account.WithRole(RoleAll)) == 0
}

func IsEnabledAndDistinct(b *Mailbox) bool { return b.Account.Enabled && HoldsDistinctMail(b) }

// IsUsuallySearched reports that a search covers the mailbox unasked.
func IsUsuallySearched(b *Mailbox) bool { return IsEnabledAndDistinct(b) && !b.IsTrashOrJunk }

func (v View) IsMine(address message.Address) bool { return len(v.Owners(address.Address)) > 0 }

func (v View) IsFromMe(head *message.Head) bool { return slices.ContainsFunc(head.From, v.IsMine) }

// MailboxWithRole is an account's mailbox with a role that it must have exactly once.
func (v View) MailboxWithRole(owner *Account, role string) (*Mailbox, error) {
	boxes := owner.WithRole(role)
	title := fault.Term(access.Title(role))
	if len(boxes) == 1 {
		return boxes[0], nil
	}
	failure := fault.New(fault.NotFound, "The account %s has no %s mailbox.", safetext.Quote(v.AccountName(owner)), title)
	if len(boxes) > 1 {
		failure = fault.New(fault.Ambiguous, "The account %s has more than one %s mailbox.", safetext.Quote(v.AccountName(owner)), title)
	}
	for _, box := range boxes {
		failure.Candidates = append(failure.Candidates, v.Path(box))
	}
	return nil, failure.WithFix("Use mail_move, with a path from mail_mailboxes.")
}

func IDs(boxes []*Mailbox) (boxIDs []index.BoxID) {
	for _, box := range boxes {
		boxIDs = append(boxIDs, box.ID)
	}
	return boxIDs
}

// ComingMailbox is one that an earlier step of the batch creates.
type ComingMailbox struct {
	BoxID         index.BoxID `json:"place"`
	InTrashOrJunk bool        `json:"in_trash_or_junk,omitempty"`
}

// ComingMailboxes are those that earlier steps of the batch create.
func (v View) ComingMailboxes(ctx context.Context) (boxes []*Mailbox) {
	for _, coming := range worker.Coming[ComingMailbox](ctx) {
		for _, owner := range v.Layout.Accounts {
			if owner.ID == coming.BoxID.Account {
				boxes = append(boxes, &Mailbox{Account: owner, ID: coming.BoxID, IsTrashOrJunk: coming.InTrashOrJunk})
			}
		}
	}
	return boxes
}

// HasSameMailboxes reports that a name or an id would lead to the same mailbox in both views.
func (v View) HasSameMailboxes(other View) bool {
	return slices.EqualFunc(v.Boxes(), other.Boxes(), func(a, b *Mailbox) bool {
		return a.ID == b.ID && a.Role == b.Role && a.Account.Name == b.Account.Name && a.Account.Enabled == b.Account.Enabled
	})
}
