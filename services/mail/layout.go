package mail

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/refresh"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
)

// freshFor asks view for the list of mailboxes as a read may have it: see usualLife.
const freshFor = refresh.Brief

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

// Usual names of mailboxes, folded as by fold.Text.
const (
	trashNames   = "trash|deleted messages|deleted items|bin|papierkorb|corbeille|papelera|cestino"
	junkNames    = "junk|junk email|junk e-mail|spam|bulk mail"
	archiveNames = "archive|archives|archiv|archivo|archivio|arquivo|arquivo morto|archief|arkiv|arkisto|archiwum|archivum|arsiv|arhiva|архив|архів|αρχειοθηκη|アーカイブ|归档|存档|封存|보관함|아카이브"
	allMailNames = "all mail|alle nachrichten|tous les messages|todos|todo o correio|todos os e-mails|tutti i messaggi|alle e-mail|alle mails|all e-post|wszystkie|вся почта|すべてのメール|所有邮件|전체보관함"
)

func isAmong(name, translations string) bool {
	return slices.Contains(strings.Split(translations, "|"), fold.Name(name))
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
	// Unlisted says that Mail did not give all of its mailboxes.
	Unlisted bool `json:"unlisted"`

	boxes []*mailbox
	gmail bool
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
	// isTrashOrJunk is set for the Trash, the Junk mailbox and what is inside them.
	isTrashOrJunk bool
	// isOutgoing is set for the Outbox and for scheduled mail.
	isOutgoing bool
	unread     int
	// rows are its messages as a write last listed them, with nothing but their ids.
	rows []*row
}

func (b *mailbox) name() string { return b.account.Name + "/" + b.place.Path }

// isExchangeInbox tells one whose unread count can be a third of the truth.
func (b *mailbox) isExchangeInbox() bool { return b.account.Type == "unknown" && b.role == roleInbox }

// holdsOwnMail reports that the user wrote what is in it.
func (b *mailbox) holdsOwnMail() bool {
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

// loadLayout keeps the accounts and mailboxes that are still there.
func (s *service) loadLayout(ctx context.Context) error {
	asked := clock.Now()
	given, err := ask(ctx, s, layoutScript, struct{}{})
	if err != nil {
		return err
	}
	roles := map[place]string{}
	for _, r := range given.Roles {
		roles[r.place] = r.Role
	}
	for i, a := range given.Accounts {
		if at := slices.IndexFunc(s.layout.accounts, func(old *account) bool { return old.ID == a.ID }); at >= 0 {
			old := s.layout.accounts[at]
			a.boxes = old.boxes
			*old = *a
			given.Accounts[i] = old
		}
		given.Accounts[i].updateMailboxes(roles)
	}
	s.layout = layout{given.Accounts, given.Primary, asked}
	s.index.SetMailboxes(s.layout.forIndex())
	return nil
}

func (l layout) forIndex() (mailboxes []index.Mailbox, unlisted []string) {
	for _, a := range keep(l.accounts, func(a *account) bool { return a.Enabled }) {
		if a.Unlisted {
			unlisted = append(unlisted, a.ID)
		}
		for _, box := range a.boxes {
			mailboxes = append(mailboxes, index.Mailbox{Place: box.place, Inbox: box.role == roleInbox, Drafts: box.role == roleDrafts, Usual: isUsuallySearched(box)})
		}
	}
	return mailboxes, unlisted
}

func (a *account) updateMailboxes(roles map[place]string) {
	known := map[place]*mailbox{}
	for _, box := range a.boxes {
		known[box.place] = box
	}
	a.boxes = nil
	for _, listed := range a.Listed {
		listed.Account = a.ID
		box := cmp.Or(known[listed.place], &mailbox{place: listed.place, account: a, key: rawjson.Hash(listed.place)[:8]})
		box.unread = listed.Unread
		box.role = a.roleOf(box.place, roles)
		box.isTrashOrJunk = a.isTrashOrJunk(box.place, roles)
		box.isOutgoing = a.isOutgoing(box.place, roles)
		a.boxes = append(a.boxes, box)
		a.gmail = a.gmail || isOfGmail(box.place)
	}
}

func isOfGmail(at place) bool {
	return path.Dir(at.Path) == "[Gmail]" || path.Dir(at.Path) == "[Google Mail]"
}

// placesWithRoles lists the account's mailboxes whose roles Mail tells.
func (a *account) placesWithRoles(roles map[place]string) []place {
	return keep(slices.Collect(maps.Keys(roles)), func(at place) bool { return at.Account == a.ID })
}

func (a *account) roleOf(at place, roles map[place]string) string {
	parent := place{Account: a.ID, Path: path.Dir(at.Path)}
	name := path.Base(at.Path)
	switch {
	case roles[at] != "":
		return roles[at]
	// Another account can hold a copy of Gmail's folders, but Mail does not use it.
	case isOfGmail(at) && isAmong(name, allMailNames) && slices.ContainsFunc(a.placesWithRoles(roles), isOfGmail):
		return roleAll
	case (parent.Path == "." || roles[parent] == roleInbox) && isAmong(name, archiveNames):
		return roleArchive
	}
	return ""
}

// isTrashOrJunk goes by the usual names where Mail does not tell, so that a move there still counts as a removal.
func (a *account) isTrashOrJunk(at place, roles map[place]string) bool {
	seems := func(role, usualNames string) bool {
		return isAmong(path.Base(at.Path), usualNames) && !slices.ContainsFunc(a.placesWithRoles(roles), func(other place) bool { return roles[other] == role })
	}
	for ; at.Path != "." && at.Path != "/"; at = (place{Account: a.ID, Path: path.Dir(at.Path)}) {
		if roles[at] == roleTrash || roles[at] == roleJunk || seems(roleTrash, trashNames) || seems(roleJunk, junkNames) {
			return true
		}
	}
	return false
}
