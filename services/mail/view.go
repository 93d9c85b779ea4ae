package mail

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

// view is Mail as one connection sees it. Everything that a call can reach comes from here.
type view struct {
	accounts []*account
	now      time.Time
}

// view shows the layout as it is now or, with freshFor, as a read may have it.
func (s *service) view(ctx context.Context, call worker.Call, maxAge time.Duration) (view, error) {
	renew := s.ensureLayout
	if maxAge == 0 {
		renew = s.loadLayout
	}
	if err := renew(ctx); err != nil {
		return view{}, err
	}
	hidden := func(a *account) bool {
		isEmptyLocalStore := a.isLocal() && a.boxes == nil && !a.Unlisted
		return !call.Rights.Sees(app, a.collection()) || isEmptyLocalStore
	}
	return view{slices.DeleteFunc(slices.Clone(s.layout.accounts), hidden), call.Now}, nil
}

// viewOfAll is the view for carrying out a plan, whose rights the front has checked.
func (s *service) viewOfAll(ctx context.Context, now time.Time) (view, error) {
	err := s.loadLayout(ctx)
	return view{s.layout.accounts, now}, err
}

// accountName is a name that tools accept. Where two accounts share one, the start of the id is added.
func (v view) accountName(a *account) string {
	if slices.ContainsFunc(v.accounts, func(other *account) bool { return other != a && fold.Name(other.Name) == fold.Name(a.Name) }) {
		return fmt.Sprintf("%s (%.8s)", a.Name, a.ID)
	}
	return a.Name
}

func (v view) path(box *mailbox) string {
	at := v.accountName(box.account) + "/" + box.place.Path
	if box.place.Twin > 0 {
		at += fmt.Sprintf(" (%d)", box.place.Twin+1)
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

func (v view) at(where place) *mailbox {
	return v.find(func(b *mailbox) bool { return b.place == where })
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
		func(b *mailbox) string { return b.place.Path },
		func(b *mailbox) string { return path.Base(b.place.Path) },
		func(b *mailbox) string { return cmp.Or(b.role, b.place.Path) },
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
