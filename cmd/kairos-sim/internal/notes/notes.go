// Package notes is the simulated Notes, as scripts and Shortcuts see it.
package notes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
	"kairos/cmd/kairos-sim/internal/shortcuts"
	"kairos/cmd/kairos-sim/internal/tools"
)

// App is the app's state.
type App struct {
	mac       *mac.Mac
	classes   classes
	shortcuts *shortcuts.Library

	accounts       []*account
	defaultAccount *account
	trashName      string
	folders        []*folder
	// notes has the oldest first; scripts see them the other way round.
	notes  []*note
	byID   map[string]*note
	byFile map[string]*note
	serial int
}

type account struct {
	app           *App
	id, name      string
	kind          string
	defaultFolder *folder
}

const (
	iCloud = "icloud"
	local  = "local"
	mail   = "mail"
)

type folder struct {
	account        *account
	parent         *folder
	id, name, path string
	shared, trash  bool
	// gone is a deleted folder, which stays listed and cannot be read.
	gone bool
}

type note struct {
	folder            *folder
	id                string
	lines             []line
	attachments       []*attachment
	created, modified time.Time
	locked, shared    bool
	// heldName is the name of a note without text.
	heldName string
	// html, if set, is the body that a world gave literally.
	html string

	// indexed is when Find sees it again; written is the last write through Shortcuts.
	indexed, written       time.Time
	jammed, freshlyTrashed bool
}

type attachment struct {
	note          *note
	id, name, url string
	data          []byte
	created       time.Time
}

// Install adds Notes to the host, and Shortcuts to the programs.
func Install(m *mac.Mac, host *jxa.Host, programs map[string]mac.Program, opener *tools.Opener) *App {
	a := &App{mac: m, trashName: "Recently Deleted", byID: map[string]*note{}, byFile: map[string]*note{}}
	m.DefineDoubt("notes.links", "address", "underline")
	m.DefineDoubt("notes.trashed-container", "account", "missing", "error")
	m.DefineDoubt("notes.locked-text", "empty", "readable", "error")
	m.DefineDoubt("notes.plaintext", "titled", "untitled")
	m.DefineDoubt("notes.nesting", "direct", "all")
	m.DefineDoubt("notes.move-touches", "false", "true")
	m.DefineDoubt("notes.duplicates", "false", "true")
	m.DefineDoubt("notes.attachments", "listed", "fail")
	m.Define("notes.reorder", "never", "once")
	m.DefineDoubt("notes.find", "words", "substring")
	m.DefineDoubt("notes.launch", "by-event", "refused")
	m.DefineDoubt("notes.texts", "work", "fail")
	m.DefineDoubt("notes.attach", "once", "twice")
	m.Define("notes.broken", "none")
	a.shortcuts = shortcuts.Install(m, programs, opener, intents{a})
	host.Applications = append(host.Applications, a.application())
	return a
}

// newID leaves p2 out, which on some Macs is the trash.
func (a *App) newID(kind, entity string) string {
	a.serial++
	if kind == mail {
		return fmt.Sprintf("x-coredata://9B1F6C52-7D0E-4A83-B6C4-31E8F5A2D907/IMAP%s/p%d", entity, a.serial+2)
	}
	return fmt.Sprintf("x-coredata://4E7A20D1-58C3-4F96-8B1D-C0A93E6F7254/IC%s/p%d", entity, a.serial+2)
}

func (a *App) addFolder(in *account, parent *folder, name string) *folder {
	f := &folder{account: in, parent: parent, id: a.newID(in.kind, "Folder"), name: name, path: in.name + "/" + name}
	if parent != nil {
		f.path = parent.path + "/" + name
	}
	a.folders = append(a.folders, f)
	return f
}

func (a *App) addNote(in *folder) *note {
	n := &note{folder: in, id: a.newID(in.account.kind, "Note"), created: a.mac.Now(), modified: a.mac.Now()}
	a.notes = append(a.notes, n)
	a.byID[n.id] = n
	return n
}

func (f *folder) within(outer *folder) bool {
	return f != nil && (f == outer || f.parent.within(outer))
}

func (f *folder) isShared() bool { return f != nil && (f.shared || f.parent.isShared()) }

func (n *note) app() *App { return n.folder.account.app }

func (n *note) attach(name string, data []byte) *attachment {
	added := &attachment{note: n, id: n.app().newID(n.folder.account.kind, "Attachment"), name: name, data: data, created: n.modified}
	n.attachments = append(n.attachments, added)
	return added
}

// add appends lines. Each table counts as an attachment without a name.
func (n *note) add(lines ...line) {
	for _, l := range lines {
		if l.table != nil {
			n.attach("", nil)
		}
	}
	n.lines = append(n.lines, lines...)
	n.html = ""
}

func (n *note) name() string {
	const longest = 100
	for _, l := range n.lines {
		if title := []rune(strings.TrimSpace(l.text())); len(title) > longest {
			return string(title[:longest]) + "…"
		} else if len(title) > 0 {
			return string(title)
		}
	}
	if n.heldName != "" {
		return n.heldName
	}
	return "New Note"
}

// trash destroys a note that is in the trash already, or in an account that has none.
func (a *App) trash(n *note) {
	in := n.folder.account
	if n.folder.trash || in.kind == mail {
		a.destroy(n)
		return
	}
	at := slices.IndexFunc(a.folders, func(f *folder) bool { return f.account == in && f.trash })
	if at < 0 {
		at = len(a.folders)
		a.addFolder(in, nil, a.trashName).trash = true
	}
	n.folder = a.folders[at]
	n.freshlyTrashed = true
}

func (a *App) destroy(n *note) {
	a.mac.Stats.Destroyed++
	a.notes = slices.DeleteFunc(a.notes, func(other *note) bool { return other == n })
	delete(a.byID, n.id)
}

type dumpedNote struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Folder      string   `json:"folder"`
	Text        string   `json:"text"`
	Styles      []string `json:"styles"`
	Attachments []string `json:"attachments,omitempty"`
	Deleted     bool     `json:"deleted,omitempty"`
	Locked      bool     `json:"locked,omitempty"`
	Shared      bool     `json:"shared,omitempty"`
	Jammed      bool     `json:"jammed,omitempty"`
}

// Dump implements mac.App.
func (a *App) Dump() map[string]any {
	folders, notes := []string{}, []dumpedNote{}
	for _, f := range a.folders {
		if !f.gone {
			folders = append(folders, f.path)
		}
	}
	for _, n := range a.notes {
		dumped := dumpedNote{
			ID: n.id, Title: n.name(), Folder: n.folder.path, Text: n.shortcutsBody(),
			Deleted: n.folder.trash, Locked: n.locked, Shared: n.shared || n.folder.isShared(), Jammed: n.jammed,
		}
		for _, l := range n.lines {
			dumped.Styles = append(dumped.Styles, string(l.style))
		}
		for _, file := range n.attachments {
			dumped.Attachments = append(dumped.Attachments, file.name)
		}
		notes = append(notes, dumped)
	}
	return map[string]any{"notes": map[string]any{"folders": folders, "notes": notes}, "shortcuts": a.shortcuts.Names(), "shortcut_held": a.shortcuts.Held.Load()}
}
