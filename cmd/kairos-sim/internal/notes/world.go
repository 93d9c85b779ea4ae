package notes

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"kairos/cmd/kairos-sim/internal/mac"
)

// settings is the section notes of world.json. Folders and notes go by their path below notes/.
type settings struct {
	DefaultAccount  string                    `json:"default_account,omitempty"`
	TrashName       string                    `json:"trash_name,omitempty"`
	Folders         map[string]folderSettings `json:"folders,omitempty"`
	Notes           map[string]noteSettings   `json:"notes,omitempty"`
	AddShortcuts    []string                  `json:"add_shortcuts,omitempty"`
	DeleteShortcuts []string                  `json:"delete_shortcuts,omitempty"`
}

type folderSettings struct {
	Name   string `json:"name,omitempty"`
	Shared bool   `json:"shared,omitempty"`
}

type noteSettings struct {
	Locked      *bool                `json:"locked,omitempty"`
	Shared      *bool                `json:"shared,omitempty"`
	Created     time.Time            `json:"created,omitzero"`
	Modified    time.Time            `json:"modified,omitzero"`
	Folder      string               `json:"folder,omitempty"`
	HTML        string               `json:"html,omitempty"`
	Attachments []attachmentSettings `json:"attachments,omitempty"`
}

type attachmentSettings struct {
	Name    string `json:"name"`
	Content string `json:"content,omitempty"`
	Size    int    `json:"size,omitempty"`
	URL     string `json:"url,omitempty"`
}

var trashNames = strings.Split("recently deleted|zuletzt gelöscht|suppressions récentes|supprimés récemment|récemment supprimés|"+
	"eliminados recientemente|eliminado recientemente|eliminati di recente|apagadas recentemente|apagados recentemente|"+
	"recentemente eliminadas|recent verwijderd|onlangs verwijderd|nylig slettet|senast raderade|nyligen raderade|senest slettet|"+
	"nyligt slettet|äskettäin poistetut|ostatnio usunięte|nedávno smazané|nedávno vymazané|nemrég töröltek|șterse recent|"+
	"πρόσφατα διαγραμμένα|son silinenler|недавно удаленные|недавно удалённые|нещодавно видалені|最近删除|最近刪除|最近削除した項目|"+
	"최근 삭제된 항목|เพิ่งลบ|đã xóa gần đây", "|")

// Load implements mac.App.
func (a *App) Load(world mac.World) error {
	var s settings
	if err := world.Section("notes", &s); err != nil {
		return err
	}
	a.shortcuts.Edit(s.DeleteShortcuts, s.AddShortcuts)
	a.trashName = cmp.Or(s.TrashName, a.trashName)
	at := a.mac.Now()
	if a.defaultAccount == nil {
		a.defaultAccount = a.account("iCloud")
		at = at.Add(-time.Minute)
	}
	if s.DefaultAccount != "" {
		a.defaultAccount = a.account(s.DefaultAccount)
	}
	err := world.Files("notes", ".md", func(file string, data []byte) error {
		n := a.byFile[file]
		if n == nil {
			n = a.addNote(a.folder(path.Dir(file)))
			a.byFile[file] = n
			n.created = at
		}
		n.modified = at
		n.fill(string(data), filepath.Join(string(world), "notes", path.Dir(file)))
		return nil
	})
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Folders)) {
		f := a.folder(name)
		f.name = cmp.Or(s.Folders[name].Name, f.name)
		f.shared = s.Folders[name].Shared
	}
	for _, file := range slices.Sorted(maps.Keys(s.Notes)) {
		if a.byFile[file] == nil {
			return fmt.Errorf("world.json: notes: there is no note %s", file)
		}
		a.byFile[file].apply(s.Notes[file])
	}
	return nil
}

func (a *App) account(name string) *account {
	if at := slices.IndexFunc(a.accounts, func(o *account) bool { return o.name == name }); at >= 0 {
		return a.accounts[at]
	}
	added := &account{app: a, name: name, kind: cmp.Or(map[string]string{"iCloud": iCloud, "On My Mac": local}[name], mail)}
	added.id = a.newID(added.kind, "Account")
	added.defaultFolder = a.addFolder(added, nil, "Notes")
	a.accounts = append(a.accounts, added)
	return added
}

func (a *App) folder(name string) *folder {
	if at := slices.IndexFunc(a.folders, func(f *folder) bool { return f.path == name && !f.gone }); at >= 0 {
		return a.folders[at]
	}
	outer, last := path.Dir(name), path.Base(name)
	switch strings.Count(name, "/") {
	case 0:
		return a.account(name).defaultFolder
	case 1:
		in := a.account(outer)
		if last == "Notes" {
			return in.defaultFolder
		}
		f := a.addFolder(in, nil, last)
		f.trash = last == a.trashName || slices.Contains(trashNames, strings.ToLower(norm.NFC.String(last)))
		return f
	}
	parent := a.folder(outer)
	return a.addFolder(parent.account, parent, last)
}

var imageLine = regexp.MustCompile(`(?m)^!\[[^\]]*\]\(([^)]+)\)$\n?`)

// fill sets the content. An image on a line of its own is an attachment: the file beside the
// note, or invented bytes.
func (n *note) fill(markdown, dir string) {
	n.lines = nil
	n.attachments = nil
	for markdown != "" {
		at := []int{len(markdown), len(markdown)}
		if strings.Contains(markdown, "![") && imageLine.MatchString(markdown) {
			at = imageLine.FindStringSubmatchIndex(markdown)
		}
		if at[0] > 0 {
			n.add(markdownParser{}.lines(markdown[:at[0]])...)
		}
		if len(at) > 2 {
			name := markdown[at[2]:at[3]]
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				data = []byte("the content of " + name)
			}
			n.add(line{style: embedded, file: n.attach(path.Base(name), data)})
		}
		markdown = markdown[at[1]:]
	}
	if len(n.lines) > 0 && (n.lines[0].style == body || n.lines[0].style == title) {
		n.lines[0].style = firstLine
	}
}

// apply leaves the modification date alone, as locking and moving may.
func (n *note) apply(s noteSettings) {
	n.locked = *cmp.Or(s.Locked, &n.locked)
	n.shared = *cmp.Or(s.Shared, &n.shared)
	n.modified = cmp.Or(s.Modified, n.modified)
	n.created = cmp.Or(s.Created, n.created)
	if n.created.After(n.modified) {
		n.created = n.modified
	}
	if s.Folder != "" {
		n.folder = n.app().folder(s.Folder)
	}
	for _, file := range s.Attachments {
		added := n.attach(file.Name, append([]byte(file.Content), bytes.Repeat([]byte{0xAB}, file.Size)...))
		added.url = file.URL
		if file.URL != "" {
			added.data = nil
		}
		n.add(line{style: embedded, file: added})
	}
	n.html = cmp.Or(s.HTML, n.html)
}
