package notes

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

const (
	// jamTime is how long after a write through Shortcuts a script's write jams the note.
	jamTime = 4 * time.Second
	// indexTime is how long Find misses a note that a script wrote.
	indexTime = 3 * time.Second
)

// admit lets a script write to the note, unless that jams it until Notes restarts.
func (n *note) admit(e *jxa.Event) error {
	n.jammed = n.jammed || e.Mac.Now().Sub(n.written).Abs() < jamTime
	if n.jammed {
		e.Hang()
		return jxa.ErrTimedOut
	}
	return nil
}

func (n *note) scripted(e *jxa.Event) {
	n.modified = e.Mac.Now()
	n.indexed = e.Mac.Now().Add(indexTime)
}

func setBody(e *jxa.Event, o jxa.Object, value any) error {
	n := o.(*note)
	body, ok := value.(string)
	if !ok {
		return jxa.ErrCoercion
	}
	if n.locked {
		return jxa.ErrHandlerFailed
	}
	if err := n.admit(e); err != nil {
		return err
	}
	if slices.ContainsFunc(n.attachments, func(a *attachment) bool { return a.name != "" }) {
		e.Mac.Stats.Destroyed++
	}
	n.lines = nil
	n.attachments = nil
	n.heldName = ""
	n.add(parseHTML(body)...)
	n.scripted(e)
	return nil
}

func setName(e *jxa.Event, o jxa.Object, value any) error {
	name, ok := value.(string)
	if !ok {
		return jxa.ErrCoercion
	}
	if n := o.(*note); len(n.lines) == 0 {
		n.heldName = name
		n.scripted(e)
	}
	return nil
}

func (a *App) makeNote(e *jxa.Event, in jxa.Object, given, _ jxa.Record) (jxa.Object, error) {
	target := a.defaultAccount.defaultFolder
	switch container := in.(type) {
	case *folder:
		target = container
	case *account:
		target = container.defaultFolder
	}
	n := a.addNote(target)
	if name, ok := given["name"].(string); ok {
		n.add(line{style: body, runs: []run{{text: name}}})
	}
	text, _ := given["body"].(string)
	n.add(parseHTML(text)...)
	n.scripted(e)
	return n, nil
}

func (a *App) makeFolder(_ *jxa.Event, in jxa.Object, given, _ jxa.Record) (jxa.Object, error) {
	name, _ := given["name"].(string)
	name = cmp.Or(name, "New Folder")
	switch container := in.(type) {
	case *folder:
		return a.addFolder(container.account, container, name), nil
	case *account:
		return a.addFolder(container, nil, name), nil
	}
	return a.addFolder(a.defaultAccount, nil, name), nil
}

func (a *App) renameFolder(_ *jxa.Event, o jxa.Object, value any) error {
	renamed := o.(*folder)
	name, ok := value.(string)
	if !ok {
		return jxa.ErrCoercion
	}
	oldPath := renamed.path
	newPath := renamed.account.name + "/" + name
	if renamed.parent != nil {
		newPath = renamed.parent.path + "/" + name
	}
	renamed.name = name
	for _, f := range a.folders {
		if f.within(renamed) {
			f.path = newPath + strings.TrimPrefix(f.path, oldPath)
		}
	}
	return nil
}

func makeAttachment(e *jxa.Event, in jxa.Object, _, params jxa.Record) (jxa.Object, error) {
	if params["atElements"] != nil {
		return nil, jxa.ErrNotSingle
	}
	n, isNote := in.(*note)
	path, _ := params["withData"].(jxa.Path)
	data, err := os.ReadFile(string(path))
	if !isNote || err != nil || n.locked {
		return nil, jxa.ErrHandlerFailed
	}
	if err := n.admit(e); err != nil {
		return nil, err
	}
	e.Spend(300 * time.Millisecond)
	n.modified = e.Mac.Now()
	if e.Mac.Switch("notes.attach") == "twice" {
		n.add(line{style: embedded, file: n.attach(filepath.Base(string(path)), data)})
	}
	added := n.attach(filepath.Base(string(path)), data)
	n.add(line{style: embedded, file: added})
	return added, nil
}

func save(_ *jxa.Event, direct any, params jxa.Record) (any, error) {
	file, isAttachment := direct.(*attachment)
	path, isPath := params["in"].(jxa.Path)
	if !isAttachment || !isPath || file.data == nil || os.WriteFile(string(path), file.data, 0o644) != nil {
		return nil, jxa.ErrHandlerFailed
	}
	return nil, nil
}

func (a *App) delete(e *jxa.Event, direct any, _ jxa.Record) (any, error) {
	switch target := direct.(type) {
	case []any:
		for _, item := range target {
			if _, err := a.delete(e, item, nil); err != nil {
				return nil, err
			}
		}
	case *note:
		if err := target.admit(e); err != nil {
			return nil, err
		}
		a.trash(target)
	case *folder:
		a.deleteFolder(target)
	default:
		return nil, jxa.ErrHandlerFailed
	}
	return nil, nil
}

func (a *App) deleteFolder(target *folder) {
	for _, n := range slices.Clone(a.notes) {
		if n.folder.within(target) {
			a.trash(n)
		}
	}
	for _, f := range a.folders {
		f.gone = f.gone || f.within(target)
	}
}

func (a *App) move(e *jxa.Event, direct any, params jxa.Record) (any, error) {
	if moved, ok := direct.(*folder); ok {
		a.mac.Stats.Destroyed++
		a.deleteFolder(moved)
		return nil, nil
	}
	n, isNote := direct.(*note)
	to, isFolder := params["to"].(*folder)
	if !isNote || !isFolder || to.account != n.folder.account {
		return nil, jxa.ErrHandlerFailed
	}
	if err := n.admit(e); err != nil {
		return nil, err
	}
	n.folder = to
	n.freshlyTrashed = to.trash
	if a.mac.On("notes.move-touches") {
		n.modified = a.mac.Now()
	}
	return n, nil
}
