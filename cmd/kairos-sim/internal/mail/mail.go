// Package mail is the simulated Mail.
package mail

import (
	"cmp"
	"slices"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
)

// App is the app's state.
type App struct {
	mac      *mac.Mac
	accounts []*account
	// local holds the mailboxes on the Mac itself. Scripts do not see it as an account.
	local  *account
	byID   map[int]*message
	lastID int
	// outgoing keeps closed messages too, until Mail quits.
	outgoing      []*outgoing
	lastWindow    int
	mailtoWindows []mailtoWindow
	signatures    []*signature
	rules         []*rule
}

// Install adds the app to the host.
func Install(m *mac.Mac, host *jxa.Host) *App {
	app := &App{mac: m, byID: map[int]*message{}, lastID: 1000}
	app.local = &account{app: app, folder: localFolder}
	m.Define("mail.stall", "")
	m.DefineDoubt("mail.columns", "normal", "slow")
	m.Define("mail.shift", "false", "true")
	m.DefineDoubt("mail.paths", "shown", "hidden")
	m.DefineDoubt("mail.by-id", "anywhere", "mailbox")
	m.DefineDoubt("mail.move", "leftover", "clean", "ignored")
	m.DefineDoubt("mail.gmail-move", "ignored", "labels", "works")
	m.DefineDoubt("mail.labels", "by-name", "listed")
	m.DefineDoubt("mail.reply-body", "late", "never", "at-once", "throws")
	m.DefineDoubt("mail.forward-files", "visible", "hidden")
	m.DefineDoubt("mail.outgoing", "own", "other")
	m.DefineDoubt("mail.outbox-name", "path", "translated")
	m.Define("mail.source", "bytes", "text")
	m.DefineDoubt("mail.headers", "text", "bytes")
	m.DefineDoubt("mail.forward-body", "drops", "keeps")
	m.Define("mail.save-fault", "none", "die-before", "die-after", "hang-after", "land-late", "ignore")
	m.DefineDoubt("mail.taken-name", "nothing", "twin")
	m.DefineDoubt("mail.new-mailbox", "made", "refused")
	m.DefineDoubt("mail.attachment-save", "works", "fails")
	host.Applications = append(host.Applications, &jxa.Application{
		Name: "Mail", BundleID: "com.apple.mail", Key: "mail", Root: app, Commands: app.commands(),
		Classes: []*jxa.Class{
			applicationClass, accountClass, mailboxClass, containerClass, messageClass, headerClass, mailAttachmentClass,
			recipientClass, recipientClasses["To"], recipientClasses["Cc"], recipientClasses["Bcc"],
			outgoingClass, richTextClass, attachmentClass, signatureClass, ruleClass, conditionClass,
		},
		Quit: func() { app.outgoing = nil },
	})
	return app
}

// Class implements jxa.Object.
func (*App) Class() *jxa.Class { return applicationClass }

func unifiedProperty(role, name string) jxa.Property {
	return jxa.Get(func(a *App) *mailbox { return &mailbox{owner: a.local, path: name, unifies: role} })
}

// outbox can have a name that is not its path among the local mailboxes.
func (a *App) outbox() *mailbox {
	name := cmp.Or(a.local.Roles["outbox"], "Outbox")
	if a.mac.Switch("mail.outbox-name") == "translated" {
		name = "Postausgang"
	}
	return &mailbox{owner: a.local, path: name, unifies: "outbox"}
}

var applicationClass = &jxa.Class{
	Name: "application",
	Properties: map[string]jxa.Property{
		"name":                    jxa.Get(func(*App) string { return "Mail" }),
		"version":                 jxa.Get(func(*App) string { return "16.0" }),
		"selection":               jxa.Get(func(*App) []any { return nil }),
		"backgroundActivityCount": jxa.Get(func(*App) int { return 0 }),
		"primaryEmail":            jxa.Get(func(a *App) string { _, address := a.sendingAccount("", nil); return address }),
		"inbox":                   unifiedProperty("inbox", "All Inboxes"),
		"sentMailbox":             unifiedProperty("sent", "All Sent"),
		"draftsMailbox":           unifiedProperty("drafts", "All Drafts"),
		"trashMailbox":            unifiedProperty("trash", "All Trash"),
		"junkMailbox":             unifiedProperty("junk", "All Junk"),
		"outbox":                  jxa.Get((*App).outbox),
	},
	Elements: map[string]jxa.Elements{
		"accounts":         jxa.List(func(a *App) []*account { return a.accounts }),
		"mailboxes":        mailboxElements(func(o jxa.Object) (*account, string) { return o.(*App).local, "" }),
		"outgoingMessages": jxa.List(func(a *App) []*outgoing { return a.outgoing }),
		"signatures":       jxa.List(func(a *App) []*signature { return a.signatures }),
		"rules":            jxa.List(func(a *App) []*rule { return a.rules }),
	},
}

func (a *App) stores() []*account { return append(slices.Clone(a.accounts), a.local) }

// nextID leaves gaps, as Mail's index does.
func (a *App) nextID() int {
	a.lastID += 1 + a.lastID%3
	return a.lastID
}

type account struct {
	app *App
	// folder is the account's name in a world.
	folder, id string
	accountSettings
	mailboxes []*mailbox
}

func (*account) Class() *jxa.Class { return accountClass }

func (a *account) Describe() string {
	if a == a.app.local {
		return ""
	}
	return `.accounts.byId("` + a.id + `")`
}

var accountClass = &jxa.Class{
	Name: "account",
	Properties: map[string]jxa.Property{
		"id":          jxa.Get(func(a *account) string { return a.id }),
		"name":        jxa.Field(func(a *account) *string { return &a.Name }),
		"fullName":    jxa.Field(func(a *account) *string { return &a.FullName }),
		"userName":    jxa.Get(func(a *account) string { return a.folder }),
		"enabled":     jxa.Field(func(a *account) *bool { return &a.Enabled }),
		"accountType": {Get: jxa.Get(func(a *account) string { return a.Type }).Get, Enumerated: true},
		"emailAddresses": jxa.Get(func(a *account) any {
			if len(a.Addresses) == 0 {
				return nil
			}
			return a.Addresses
		}),
		"moveDeletedMessagesToTrash": jxa.Field(func(a *account) *bool { return &a.UsesTrash }),
		"emptyTrashFrequency":        jxa.Get(func(*account) int { return -1 }),
	},
	Elements: map[string]jxa.Elements{
		"mailboxes": mailboxElements(func(o jxa.Object) (*account, string) { return o.(*account), "" }),
	},
}

func (a *account) at(path string) *mailbox {
	if at := slices.IndexFunc(a.mailboxes, func(b *mailbox) bool { return b.path == path }); at >= 0 {
		return a.mailboxes[at]
	}
	return nil
}

func (a *account) withRole(role string) *mailbox { return a.at(a.Roles[role]) }
