package mail

import (
	"context"
	"embed"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
)

const app = "mail"

//go:embed scripts/*.js
var scripts embed.FS

// library is what every script of Mail's starts with.
var library = osa.From(&scripts, "mailboxes")

// account is one of Mail's, or the local store "On My Mac".
type account struct {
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

	boxes []*mailbox `json:"-"`
	gmail bool       `json:"-"`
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

// mailbox is one that Mail listed. Two layouts share none, so only those of one view compare as pointers.
type mailbox struct {
	ID      index.BoxID
	account *account
	// key stands for the mailbox in the ids of messages.
	key  string
	role string
	// isTrashOrJunk is set for the Trash, the Junk mailbox and what is inside them.
	isTrashOrJunk bool
	// isOutgoing is set for the Outbox and for scheduled mail.
	isOutgoing bool
	unread     int
}

func (b *mailbox) name() string { return b.account.Name + "/" + b.ID.Path }

// isExchangeInbox tells one whose unread count can be a third of the truth.
func (b *mailbox) isExchangeInbox() bool { return b.account.Type == "unknown" && b.role == roleInbox }

// holdsOwnMail reports that the user wrote what is in it.
func (b *mailbox) holdsOwnMail() bool {
	return b.role == roleSent || b.role == roleDrafts || b.role == roleOutbox
}

// layout is Mail's accounts and mailboxes at one time. It is never modified: reading it again makes a new one.
type layout struct {
	// accounts ends with the local store.
	accounts []*account
	// primary is the address that Mail sends from by default.
	primary string
	readAt  time.Time
}

var layoutScript = osa.Read[struct{}, struct {
	Accounts []*account `json:"accounts"`
	Roles    []struct {
		index.BoxID
		Role string `json:"role"`
	} `json:"roles"`
	Primary string `json:"primary"`
}]("layout", library, osa.From(&scripts, "layout"))

// readLayout asks Mail.
func readLayout(ctx context.Context, mail *osa.App) (*layout, error) {
	asked := clock.Now()
	given, err := layoutScript.Run(ctx, mail, struct{}{})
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
	return &layout{given.Accounts, given.Primary, asked}, nil
}

// forIndex lists the mailboxes of the enabled accounts, and the accounts of which Mail withheld some.
func (l *layout) forIndex() (mailboxes []index.Mailbox, unlisted []string) {
	for _, a := range keep(l.accounts, func(a *account) bool { return a.Enabled }) {
		if a.Unlisted {
			unlisted = append(unlisted, a.ID)
		}
		for _, box := range a.boxes {
			mailboxes = append(mailboxes, index.Mailbox{BoxID: box.ID, Inbox: box.role == roleInbox, Drafts: box.role == roleDrafts, Usual: isUsuallySearched(box)})
		}
	}
	return mailboxes, unlisted
}

func (a *account) makeMailboxes(roles map[index.BoxID]string) {
	for _, listed := range a.Listed {
		id := listed.BoxID
		id.Account = a.ID
		a.boxes = append(a.boxes, &mailbox{
			ID: id, account: a, key: rawjson.Hash(id)[:8], unread: listed.Unread,
			role: a.roleOf(id, roles), isTrashOrJunk: a.isTrashOrJunk(id, roles), isOutgoing: a.isOutgoing(id, roles),
		})
		a.gmail = a.gmail || isOfGmail(id)
	}
}
