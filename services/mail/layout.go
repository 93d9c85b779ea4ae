package mail

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"kairos/shared/access"
	"kairos/shared/clock"
	"kairos/shared/fault"
	"kairos/shared/fold"
	"kairos/shared/names"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
	"kairos/shared/worker"
)

// fresh is how long anything learned from Mail is used without asking again.
const fresh = 10 * time.Second

// The roles of mailboxes. Mail tells all but the last two, which only names show.
const (
	roleInbox   = "inbox"
	roleSent    = "sent"
	roleDrafts  = "drafts"
	roleTrash   = "trash"
	roleJunk    = "junk"
	roleOutbox  = "outbox"
	roleArchive = "archive"
	roleAll     = "all"
)

const (
	archiveNames = "archive|archives|archiv|archivo|archivio|arquivo|arquivo morto|archief|arkiv|arkisto|archiwum|archívum|arşiv|arhivă|архив|архів|αρχειοθήκη|アーカイブ|归档|存档|封存|보관함|아카이브"
	allMailNames = "all mail|alle nachrichten|tous les messages|todos|todo o correio|todos os e-mails|tutti i messaggi|alle e-mail|alle mails|all e-post|wszystkie|вся почта|すべてのメール|所有邮件|전체보관함"
)

func isAmong(name, translations string) bool {
	return slices.Contains(strings.Split(fold.Text(translations), "|"), fold.Name(name))
}

// place identifies a mailbox for scripts and in the journal. Twin tells namesakes apart.
type place struct {
	Account string `json:"account"`
	Path    string `json:"path"`
	Twin    int    `json:"twin,omitempty"`
}

type account struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Enabled   bool     `json:"enabled"`
	Addresses []string `json:"addresses"`
	FullName  string   `json:"full_name"`
	Type      string   `json:"type"`
	Listed    []struct {
		place
		Unread int `json:"unread"`
	} `json:"mailboxes"`

	boxes   []*mailbox
	gmail   bool
	stalled time.Time
}

func (a *account) isLocal() bool { return a.ID == "" }

// collection is the whole app for the local mailboxes.
func (a *account) collection() access.Collection {
	if a.isLocal() {
		return access.Collection{}
	}
	return access.Collection{ID: a.ID, Name: a.Name, Path: a.Name}
}

func (a *account) withRole(role string) []*mailbox {
	return slices.DeleteFunc(slices.Clone(a.boxes), func(b *mailbox) bool { return b.role != role })
}

type mailbox struct {
	place   place
	account *account
	// key stands for the mailbox in the ids of messages.
	key  string
	role string
	// discards is set for the Trash, the Junk mailbox and what is inside them.
	discards bool
	unread   int
	index
}

func (b *mailbox) name() string { return b.account.Name + "/" + b.place.Path }

// holdsOwn reports that the user wrote what is in it.
func (b *mailbox) holdsOwn() bool {
	return b.role == roleSent || b.role == roleDrafts || b.role == roleOutbox
}

type layout struct {
	accounts []*account
	primary  string
	at       time.Time
}

var layoutScript = reading[struct{}, struct {
	Accounts []*account `json:"accounts"`
	Roles    []struct {
		place
		Role string `json:"role"`
	} `json:"roles"`
	Primary string `json:"primary"`
}]("layout")

// loadLayout keeps the accounts and mailboxes that are still there, with their indexes.
func (s *service) loadLayout(ctx context.Context) error {
	told, err := ask(ctx, s, layoutScript, struct{}{})
	if err != nil {
		return err
	}
	roles := map[place]string{}
	for _, r := range told.Roles {
		roles[r.place] = r.Role
	}
	for i, a := range told.Accounts {
		if at := slices.IndexFunc(s.layout.accounts, func(old *account) bool { return old.ID == a.ID }); at >= 0 {
			old := s.layout.accounts[at]
			a.boxes, a.stalled = old.boxes, old.stalled
			*old, told.Accounts[i] = *a, old
		}
		told.Accounts[i].arrange(roles)
	}
	s.layout = layout{told.Accounts, told.Primary, clock.Now()}
	return nil
}

func (a *account) arrange(roles map[place]string) {
	known := map[place]*mailbox{}
	for _, box := range a.boxes {
		known[box.place] = box
	}
	a.boxes = nil
	for _, listed := range a.Listed {
		listed.Account = a.ID
		box := cmp.Or(known[listed.place], &mailbox{place: listed.place, account: a, key: rawjson.Hash(listed.place)[:8]})
		if box.unread != listed.Unread {
			box.unread, box.readAt = listed.Unread, time.Time{}
		}
		parent, name := path.Split(listed.Path)
		ofGmail := parent == "[Gmail]/" || parent == "[Google Mail]/"
		switch box.role = roles[box.place]; {
		case box.role != "":
		case ofGmail && isAmong(name, allMailNames):
			box.role = roleAll
		case (parent == "" || roles[place{Account: a.ID, Path: path.Clean(parent)}] == roleInbox) && isAmong(name, archiveNames):
			box.role = roleArchive
		}
		box.discards = false
		for at := box.place; at.Path != "." && at.Path != "/"; at = (place{Account: a.ID, Path: path.Dir(at.Path)}) {
			box.discards = box.discards || roles[at] == roleTrash || roles[at] == roleJunk
		}
		a.boxes, a.gmail = append(a.boxes, box), a.gmail || ofGmail
	}
}

// view is Mail as one connection sees it. Everything that a call can reach comes from here.
type view struct {
	accounts []*account
	now      time.Time
}

// view shows the layout as it was at most maxAge ago.
func (s *service) view(ctx context.Context, call worker.Call, maxAge time.Duration) (view, error) {
	if !isRecent(s.layout.at, maxAge) {
		if err := s.loadLayout(ctx); err != nil {
			return view{}, err
		}
	}
	hidden := func(a *account) bool { return !call.Rights.Sees(app, a.collection()) || a.isLocal() && a.boxes == nil }
	return view{slices.DeleteFunc(slices.Clone(s.layout.accounts), hidden), call.Now}, nil
}

// whole is the view for carrying out a plan, whose rights the front has checked.
func (s *service) whole(ctx context.Context, now time.Time) (view, error) {
	err := s.loadLayout(ctx)
	return view{s.layout.accounts, now}, err
}

// accountName is accepted back: it has the start of the id where the connection sees a namesake.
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
			return nil, fault.New(fault.Unsupported, "The account %s is switched off in Mail.", plain.Quote(only.Name)).WithFix("Enable it in Mail > Settings > Accounts.")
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

// holdsDistinct leaves out Gmail's labels, whose messages are all in All Mail.
func holdsDistinct(b *mailbox) bool {
	return b.role != "" || b.discards || !b.account.gmail || len(b.account.withRole(roleAll)) == 0
}
