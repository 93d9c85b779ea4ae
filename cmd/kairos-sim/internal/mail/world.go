package mail

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

const (
	localFolder = "On My Mac"
	allMail     = gmailFolder + "/All Mail"
)

// accountSettings is an account in world.json.
type accountSettings struct {
	Name      string            `json:"name"`
	FullName  string            `json:"full_name"`
	Addresses []string          `json:"addresses"`
	Type      string            `json:"type"`
	Enabled   bool              `json:"enabled"`
	UsesTrash bool              `json:"uses_trash"`
	Gmail     bool              `json:"gmail"`
	Roles     map[string]string `json:"roles"`
	Mailboxes []string          `json:"mailboxes"`
	NoBulk    []string          `json:"no_bulk"`
}

type worldSettings struct {
	Accounts   map[string]json.RawMessage `json:"accounts"`
	Signatures []*signature               `json:"signatures"`
	Rules      []*rule                    `json:"rules"`
}

func defaultSettings(folder string, gmail bool) accountSettings {
	settings := accountSettings{
		Name: folder, FullName: "Me at " + folder, Addresses: []string{"me@example.com"}, Type: "imap", Enabled: true, UsesTrash: true,
		Roles:     map[string]string{"inbox": "INBOX", "drafts": "Drafts", "sent": "Sent Messages", "junk": "Junk", "trash": "Deleted Messages"},
		Mailboxes: []string{"Archive"},
	}
	if gmail {
		settings.Mailboxes = []string{allMail}
		for role, name := range map[string]string{"drafts": "Drafts", "sent": "Sent Mail", "junk": "Spam", "trash": "Trash"} {
			settings.Roles[role] = gmailFolder + "/" + name
		}
	}
	return settings
}

// account returns the account of a world's folder, with the given settings merged in.
func (a *App) account(folder string, settings json.RawMessage) (*account, error) {
	var given accountSettings
	err := json.Unmarshal(orEmpty(settings), &given)
	stores := a.stores()
	var found *account
	if at := slices.IndexFunc(stores, func(known *account) bool { return known.folder == folder }); at >= 0 {
		found = stores[at]
	} else {
		sum := sha256.Sum256([]byte(folder))
		found = &account{app: a, folder: folder, accountSettings: defaultSettings(folder, given.Gmail)}
		found.id = fmt.Sprintf("%X-%X-%X-%X-%X", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
		a.accounts = append(a.accounts, found)
	}
	err = errors.Join(err, json.Unmarshal(orEmpty(settings), &found.accountSettings))
	roles := found.Roles
	for _, at := range append([]string{roles["inbox"], roles["drafts"], roles["sent"], roles["junk"], roles["trash"], roles["outbox"]}, found.Mailboxes...) {
		if at != "" {
			found.ensure(at)
		}
	}
	return found, err
}

func orEmpty(settings json.RawMessage) json.RawMessage {
	if settings == nil {
		return json.RawMessage("{}")
	}
	return settings
}

// Load implements mac.App.
func (a *App) Load(world mac.World) error {
	var settings worldSettings
	if err := world.Section("mail", &settings); err != nil {
		return err
	}
	for _, folder := range slices.Sorted(maps.Keys(settings.Accounts)) {
		if _, err := a.account(folder, settings.Accounts[folder]); err != nil {
			return fmt.Errorf("world.json: mail: %s: %w", folder, err)
		}
	}
	if err := a.loadMessages(world); err != nil {
		return err
	}
	for _, added := range settings.Signatures {
		a.signatures = append(slices.DeleteFunc(a.signatures, func(s *signature) bool { return s.Name == added.Name }), added)
	}
	for _, added := range settings.Rules {
		if folder, at, ok := strings.Cut(added.MoveTo, "/"); ok {
			added.target = a.mailbox(folder, at)
		}
		a.rules = append(a.rules, added)
	}
	return nil
}

func (a *App) mailbox(folder, at string) *mailbox {
	owner, _ := a.account(folder, nil) // only settings can be wrong
	return owner.ensure(at)
}

// rowKey finds a message again. On Gmail it is the same row under every label.
type rowKey struct {
	home      *mailbox
	messageID string
}

func (a *App) loadMessages(world mac.World) error {
	known, boxes := map[rowKey]*message{}, map[string]*mailbox{}
	for _, m := range a.byID {
		if !m.deleted {
			known[rowKey{m.home, m.messageID()}] = m
		}
	}
	err := world.Files("mail", ".eml", func(at string, data []byte) error {
		box := boxes[path.Dir(at)]
		if box == nil {
			folder, within, ok := strings.Cut(path.Dir(at), "/")
			if !ok {
				return errors.New("a message belongs in mail/ACCOUNT/MAILBOX")
			}
			box = a.mailbox(folder, within)
			boxes[path.Dir(at)] = box
		}
		box.receive(newFile(data), known)
		return nil
	})
	for _, store := range a.stores() {
		for _, box := range store.mailboxes {
			slices.SortFunc(box.messages, newestFirst)
		}
	}
	return err
}

// receive leaves the mailbox unsorted.
func (b *mailbox) receive(content *file, known map[rowKey]*message) {
	key := rowKey{cmp.Or(b.gathered(), b), content.messageID()}
	m := known[key]
	if m == nil || key.messageID == "" {
		received := content.sent()
		if received.IsZero() {
			received = b.owner.app.mac.Now()
		}
		m = key.home.row(content, received)
		if b.owner.Gmail {
			known[key] = m
		}
	}
	status := content.header("X-Status")
	m.file = content
	m.read = strings.Contains(content.header("Status"), "R")
	m.deleted = strings.Contains(status, "D")
	m.flag = -1
	m.answered = strings.Contains(status, "A")
	if strings.Contains(status, "F") {
		m.flag = 0
	}
	for _, box := range []*mailbox{key.home, b} {
		if !box.holds[m] {
			box.messages = append(box.messages, m)
			box.holds[m] = true
		}
	}
}

type dumpedMessage struct {
	ID        int       `json:"id"`
	Account   string    `json:"account"`
	Mailbox   string    `json:"mailbox"`
	MessageID string    `json:"message_id"`
	Subject   string    `json:"subject"`
	Sender    string    `json:"sender"`
	Received  time.Time `json:"received"`
	Read      bool      `json:"read"`
	Flag      int       `json:"flag"`
}

type dump struct {
	Mailboxes []string `json:"mailboxes"`
	// Messages leaves out the rows that only wait to be cleaned up.
	Messages []dumpedMessage `json:"messages"`
	Windows  []string        `json:"windows"`
	// MailtoWindows are among Windows too.
	MailtoWindows []mailtoWindow `json:"mailto_windows"`
	Signatures    []*signature   `json:"signatures"`
	Rules         []*rule        `json:"rules"`
}

// Dump implements mac.App.
func (a *App) Dump() map[string]any {
	state := dump{Messages: []dumpedMessage{}, Windows: []string{}, Signatures: a.signatures, Rules: a.rules}
	for _, store := range a.stores() {
		for _, box := range store.mailboxes {
			state.Mailboxes = append(state.Mailboxes, store.folder+"/"+box.path)
			for _, m := range box.messages {
				if !m.deleted {
					state.Messages = append(state.Messages, dumpedMessage{m.id, store.folder, box.path, m.messageID(), m.decoded("Subject"), m.decoded("From"), m.received, m.read, m.flag})
				}
			}
		}
	}
	for _, draft := range a.outgoing {
		if !draft.closed {
			state.Windows = append(state.Windows, draft.subject)
		}
	}
	state.MailtoWindows = a.mailtoWindows
	for _, window := range a.mailtoWindows {
		state.Windows = append(state.Windows, window.Subject)
	}
	return map[string]any{"mail": state}
}
