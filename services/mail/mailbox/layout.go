// Package mailbox is Mail's accounts and mailboxes, and the view that a connection has of them.
package mailbox

import (
	"context"
	"embed"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
)

const App = "mail"

//go:embed scripts/*.js
var scripts embed.FS

// Library is what every script of Mail's starts with.
var Library = osa.From(&scripts, "mailboxes")

// Account is one of Mail's, or the local store "On My Mac".
type Account struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Enabled   bool     `json:"enabled"`
	Addresses []string `json:"addresses"`
	FullName  string   `json:"full_name"`
	Type      string   `json:"type"`
	Listed    []struct {
		index.BoxID
		Unread int `json:"unread"`
	} `json:"mailboxes"`
	// Unlisted says that Mail did not give all of its mailboxes.
	Unlisted bool `json:"unlisted"`

	Boxes []*Mailbox `json:"-"`
	Gmail bool       `json:"-"`
}

func (a *Account) IsLocal() bool { return a.ID == "" }

// Collection is the whole app for the local mailboxes.
func (a *Account) Collection() access.Collection {
	if a.IsLocal() {
		return access.Collection{}
	}
	return access.Collection{ID: a.ID, Name: a.Name, Path: a.Name}
}

func (a *Account) WithRole(role string) []*Mailbox {
	return list.Keep(a.Boxes, func(b *Mailbox) bool { return b.Role == role })
}

// Mailbox is one that Mail listed. Two layouts share none, so only those of one view compare as pointers.
type Mailbox struct {
	ID      index.BoxID
	Account *Account
	// Key stands for the mailbox in the ids of messages.
	Key  string
	Role string
	// IsTrashOrJunk is set for the Trash, the Junk mailbox and what is inside them.
	IsTrashOrJunk bool
	// IsOutgoing is set for the Outbox and for scheduled mail.
	IsOutgoing bool
	Unread     int
}

// MostCounted is the size up to which a mailbox's messages are counted one by one.
const MostCounted = 5000

// IsExchangeInbox tells one whose unread count can be a third of the truth.
func (b *Mailbox) IsExchangeInbox() bool { return b.Account.Type == "unknown" && b.Role == RoleInbox }

// HoldsOwnMail reports that the user wrote what is in it.
func (b *Mailbox) HoldsOwnMail() bool {
	return b.Role == RoleSent || b.Role == RoleDrafts || b.Role == roleOutbox
}

// Layout is Mail's accounts and mailboxes at one time. It is never modified: reading it again makes a new one.
type Layout struct {
	// Accounts ends with the local store.
	Accounts []*Account
	// Primary is the address that Mail sends from by default.
	Primary string
	ReadAt  time.Time

	pathsReadAt time.Time
}

var layoutScript = osa.Read[map[string][]string, struct {
	Accounts []*Account `json:"accounts"`
	Roles    []struct {
		index.BoxID
		Role string `json:"role"`
	} `json:"roles"`
	Primary string `json:"primary"`
}]("layout", Library, osa.From(&scripts, "layout"))

// pathsLife is how long the names of an account's many mailboxes vouch for their paths, which take seconds to read.
const pathsLife = 2 * time.Hour

// ReadLayout asks Mail. earlier may be nil, to have every path read.
func ReadLayout(ctx context.Context, mail *osa.App, earlier *Layout) (*Layout, error) {
	asked := clock.Now()
	pathsReadAt := asked
	known := map[string][]string{}
	if earlier != nil && clock.Recent(earlier.pathsReadAt, pathsLife) {
		pathsReadAt = earlier.pathsReadAt
		known = earlier.paths()
	}
	given, err := layoutScript.Run(ctx, mail, known)
	if err != nil {
		return nil, err
	}
	roles := map[index.BoxID]string{}
	for _, r := range given.Roles {
		roles[r.BoxID] = r.Role
	}
	for _, a := range given.Accounts {
		a.makeMailboxes(roles)
	}
	return &Layout{given.Accounts, given.Primary, asked, pathsReadAt}, nil
}

func (l *Layout) paths() map[string][]string {
	byAccount := map[string][]string{}
	for _, a := range l.Accounts {
		for _, box := range a.Boxes {
			byAccount[a.ID] = append(byAccount[a.ID], box.ID.Path)
		}
	}
	return byAccount
}

// ForIndex lists the mailboxes of the enabled accounts, and the accounts of which Mail withheld some.
func (l *Layout) ForIndex() (mailboxes []index.Mailbox, unlisted []string) {
	for _, a := range list.Keep(l.Accounts, func(a *Account) bool { return a.Enabled }) {
		if a.Unlisted {
			unlisted = append(unlisted, a.ID)
		}
		for _, box := range a.Boxes {
			mailboxes = append(mailboxes, index.Mailbox{
				BoxID: box.ID, Inbox: box.Role == RoleInbox, Sent: box.Role == RoleSent, Drafts: box.Role == RoleDrafts,
				Unread: box.Unread, Usual: HoldsDistinctMail(box),
			})
		}
	}
	return mailboxes, unlisted
}

func (a *Account) makeMailboxes(roles map[index.BoxID]string) {
	for _, listed := range a.Listed {
		id := listed.BoxID
		id.Account = a.ID
		a.Boxes = append(a.Boxes, &Mailbox{
			ID: id, Account: a, Key: rawjson.Hash(id)[:8], Unread: listed.Unread,
			Role: a.roleOf(id, roles), IsTrashOrJunk: a.isTrashOrJunk(id, roles), IsOutgoing: a.isOutgoing(id, roles),
		})
		a.Gmail = a.Gmail || isOfGmail(id)
	}
}
