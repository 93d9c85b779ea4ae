package notes

import (
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

type classes struct{ application, account, folder, note, attachment jxa.Class }

// Class implements jxa.Object.
func (a *App) Class() *jxa.Class        { return &a.classes.application }
func (a *account) Class() *jxa.Class    { return &a.app.classes.account }
func (f *folder) Class() *jxa.Class     { return &f.account.app.classes.folder }
func (n *note) Class() *jxa.Class       { return &n.app().classes.note }
func (a *attachment) Class() *jxa.Class { return &a.note.app().classes.attachment }

type (
	properties = map[string]jxa.Property
	elements   = map[string]jxa.Elements
)

func (a *App) application() *jxa.Application {
	c := &a.classes
	c.application = jxa.Class{Name: "application", Properties: properties{
		"name":           jxa.Get(func(*App) string { return "Notes" }),
		"version":        jxa.Get(func(*App) string { return "4.13" }),
		"selection":      jxa.Get(func(*App) []*note { return nil }),
		"defaultAccount": jxa.Field(func(*App) **account { return &a.defaultAccount }),
	}, Elements: elements{
		"accounts": jxa.List(func(*App) []*account { return a.accounts }), "folders": a.folderElements(), "notes": a.noteElements(),
		"attachments": jxa.List(func(*App) (all []*attachment) {
			for _, n := range a.notes {
				all = append(all, n.attachments...)
			}
			return all
		}),
	}}
	c.account = jxa.Class{Name: "account", Properties: properties{
		"id":            jxa.Get(func(o *account) string { return o.id }),
		"name":          jxa.Field(func(o *account) *string { return &o.name }),
		"upgraded":      jxa.Get(func(o *account) bool { return o.kind != mail }),
		"defaultFolder": jxa.Field(func(o *account) **folder { return &o.defaultFolder }),
	}, Elements: elements{"folders": a.folderElements(), "notes": a.noteElements()}}
	folderName := jxa.Get(func(f *folder) string { return f.name })
	folderName.Set = a.renameFolder
	c.folder = jxa.Class{Name: "folder", Make: a.makeFolder, Properties: properties{
		"id":     jxa.Get(func(f *folder) string { return f.id }),
		"name":   folderName,
		"shared": jxa.Get(func(f *folder) bool { return f.shared }),
		"container": jxa.Get(func(f *folder) jxa.Object {
			if f.parent != nil {
				return f.parent
			}
			return f.account
		}),
	}, Elements: elements{"folders": a.folderElements(), "notes": a.noteElements()}}
	c.note = a.noteClass()
	c.attachment = a.attachmentClass()
	return &jxa.Application{
		Name: "Notes", BundleID: "com.apple.Notes", Key: "notes", Root: a,
		Classes: []*jxa.Class{&c.application, &c.account, &c.folder, &c.note, &c.attachment},
		Commands: map[string]jxa.Command{
			"delete": {Writes: true, Run: a.delete},
			"move":   {Writes: true, Parameters: []string{"to"}, Run: a.move},
			"save":   {Parameters: []string{"in", "as"}, Run: save},
			"show":   {Parameters: []string{"separately"}, Run: show},
		},
		StaysClosed: func() bool { return a.mac.Switch("notes.launch") == "refused" },
		Quit: func() {
			for _, n := range a.notes {
				n.jammed = false
				n.freshlyTrashed = false
			}
		},
	}
}

// holds says whether a container lists what lies in a folder: the app and accounts are flat.
func (a *App) holds(container jxa.Object, in *account, f *folder) bool {
	switch c := container.(type) {
	case *account:
		return c == in
	case *folder:
		return c == f || f.within(c) && a.mac.Switch("notes.nesting") == "all"
	}
	return true
}

func (a *App) folderElements() jxa.Elements {
	list := func(_ *jxa.Event, in jxa.Object) ([]jxa.Object, error) {
		return jxa.Objects(slices.DeleteFunc(slices.Clone(a.folders), func(f *folder) bool { return !a.holds(in, f.account, f.parent) })), nil
	}
	return jxa.Elements{List: list, Find: func(e *jxa.Event, in jxa.Object, key string, value any) (jxa.Object, int) {
		all, _ := list(e, in)
		text, _ := value.(string)
		for _, object := range all {
			if f := object.(*folder); key == "id" && f.id == text && !f.gone || key == "name" && strings.EqualFold(f.name, text) {
				return f, len(all)
			}
		}
		return nil, 0
	}}
}

func (a *App) noteElements() jxa.Elements {
	list := func(_ *jxa.Event, in jxa.Object) (listed []jxa.Object, _ error) {
		if f, ok := in.(*folder); ok && a.isBroken(f.name) {
			return nil, jxa.ErrHandlerFailed
		}
		for _, n := range slices.Backward(a.notes) {
			if a.holds(in, n.folder.account, n.folder) {
				listed = append(listed, n)
			}
		}
		if len(listed) > 0 && a.mac.On("notes.duplicates") {
			listed = append(listed, listed[0])
		}
		if len(listed) > 0 && in == a && a.mac.Switch("notes.reorder") == "once" {
			a.mac.Put("notes.reorder", "never")
			a.notes = append(a.notes[1:], a.notes[0])
		}
		return listed, nil
	}
	return jxa.Elements{List: list, Find: func(e *jxa.Event, in jxa.Object, key string, value any) (jxa.Object, int) {
		text, _ := value.(string)
		if key == "id" {
			if n := a.byID[text]; n != nil && a.holds(in, n.folder.account, n.folder) {
				return n, 0
			}
			return nil, 0
		}
		all, _ := list(e, in)
		if at := slices.IndexFunc(all, func(o jxa.Object) bool { return strings.EqualFold(o.(*note).name(), text) }); at >= 0 {
			return all[at], 0
		}
		return nil, 0
	}}
}

func (a *App) noteClass() jxa.Class {
	name, body := jxa.Get((*note).name), a.content((*note).body)
	name.Set = setName
	body.Set = setBody
	return jxa.Class{Name: "note", Make: a.makeNote, HarshColumn: harshColumn, Properties: properties{
		"id": jxa.Get(func(n *note) string { return n.id }), "name": name, "body": body, "plaintext": a.content((*note).plaintext),
		"creationDate":      jxa.Get(func(n *note) time.Time { return n.created }),
		"modificationDate":  jxa.Get(func(n *note) time.Time { return n.modified }),
		"passwordProtected": jxa.Get(func(n *note) bool { return n.locked }),
		"shared":            jxa.Get(func(n *note) bool { return n.shared || n.folder.isShared() }),
		"container":         {Get: a.container},
	}, Elements: elements{"attachments": {List: func(_ *jxa.Event, in jxa.Object) ([]jxa.Object, error) {
		listed := jxa.Objects(in.(*note).attachments)
		if a.mac.Switch("notes.attachments") == "fail" {
			return nil, jxa.ErrHandlerFailed
		}
		if len(listed) > 0 && a.mac.On("notes.duplicates") {
			listed = append(listed, listed[len(listed)-1])
		}
		return listed, nil
	}}}}
}

func harshColumn(property string) time.Duration {
	if property == "plaintext" || property == "body" {
		return 3700 * time.Microsecond
	}
	return 0
}

func (a *App) content(read func(*note) string) jxa.Property {
	return jxa.Property{Get: func(e *jxa.Event, o jxa.Object) (any, error) {
		if !e.Bulk {
			e.Spend(40 * time.Millisecond)
		}
		const mostTexts = 1000
		n := o.(*note)
		mode := a.mac.Switch("notes.locked-text")
		switch {
		case e.Bulk && (n.locked || e.Rows > mostTexts) && a.mac.Switch("notes.texts") == "fail":
			return nil, jxa.ErrTooLarge
		case a.mac.Switch("notes.broken") != "none" && a.isBroken(n.name()):
			return nil, jxa.ErrHandlerFailed
		case !n.locked || mode == "readable":
			return read(n), nil
		case mode == "error" && !e.Bulk:
			return nil, jxa.ErrHandlerFailed
		}
		return "", nil
	}}
}

// isBroken says whether the folder or note of this name cannot be read.
func (a *App) isBroken(name string) bool {
	return name != "none" && name == a.mac.Switch("notes.broken")
}

func (a *App) container(e *jxa.Event, o jxa.Object) (any, error) {
	n := o.(*note)
	mode := a.mac.Switch("notes.trashed-container")
	switch {
	case e.Bulk || n.freshlyTrashed && mode == "missing":
		return nil, nil
	case !n.freshlyTrashed:
		return n.folder, nil
	case mode == "account":
		return n.folder.account, nil
	}
	return nil, jxa.ErrNoSuchObject
}

func orMissing(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (a *App) attachmentClass() jxa.Class {
	return jxa.Class{Name: "attachment", Make: makeAttachment, Properties: properties{
		"id":        jxa.Get(func(o *attachment) string { return o.id }),
		"name":      jxa.Get(func(o *attachment) any { return orMissing(o.name) }),
		"URL":       jxa.Get(func(o *attachment) any { return orMissing(o.url) }),
		"container": jxa.Get(func(o *attachment) *note { return o.note }),
		"contentIdentifier": jxa.Get(func(o *attachment) string {
			return "cid:" + o.id[strings.LastIndex(o.id, "/")+1:] + "@icloud.apple.com"
		}),
		"creationDate":     jxa.Get(func(o *attachment) time.Time { return o.created }),
		"modificationDate": jxa.Get(func(o *attachment) time.Time { return o.created }),
		"shared":           jxa.Get(func(o *attachment) bool { return o.note.shared || o.note.folder.isShared() }),
	}}
}

func show(e *jxa.Event, shown any, _ jxa.Record) (any, error) {
	object, isObject := shown.(jxa.Object)
	if !isObject {
		return nil, jxa.ErrCoercion
	}
	id, err := object.Class().Properties["id"].Get(e, object)
	if text, isText := id.(string); isText {
		e.Mac.Show("notes", text)
	}
	return shown, err
}
