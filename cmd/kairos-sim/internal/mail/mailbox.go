package mail

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"kairos/cmd/kairos-sim/internal/jxa"
)

type mailbox struct {
	owner *account
	path  string
	// unifies is the role that a unified mailbox gathers.
	unifies string
	// messages are newest first.
	messages []*message
	holds    map[*message]bool
}

const gmailFolder = "[Gmail]"

func (b *mailbox) Class() *jxa.Class {
	if b.path == gmailFolder {
		return containerClass
	}
	return mailboxClass
}

func (b *mailbox) Describe() string {
	if b.owner.app.mac.Switch("mail.paths") == "hidden" {
		return b.owner.Describe() + ".mailboxes.at(0)"
	}
	literal, _ := json.Marshal(b.path)
	return b.owner.Describe() + ".mailboxes.byName(" + string(literal) + ")"
}

// ensure returns the mailbox at a path, which is made with its parents if need be.
func (a *account) ensure(at string) *mailbox {
	if known := a.at(at); known != nil {
		return known
	}
	if parent := path.Dir(at); parent != "." && parent != gmailFolder && parent != at {
		a.ensure(parent)
	}
	return a.add(at)
}

func (a *account) add(at string) *mailbox {
	box := &mailbox{owner: a, path: at, holds: map[*message]bool{}}
	a.mailboxes = append(a.mailboxes, box)
	return box
}

func newestFirst(a, b *message) int { return cmp.Or(b.received.Compare(a.received), b.id-a.id) }

func (b *mailbox) insert(m *message) {
	if !b.holds[m] {
		at, _ := slices.BinarySearchFunc(b.messages, m, newestFirst)
		b.messages = slices.Insert(b.messages, at, m)
		b.holds[m] = true
	}
}

func (b *mailbox) remove(m *message) {
	delete(b.holds, m)
	b.messages = slices.DeleteFunc(b.messages, func(other *message) bool { return other == m })
}

func (b *mailbox) children() (children []*mailbox) {
	for _, store := range b.owner.app.stores() {
		for _, box := range store.mailboxes {
			if b.unifies != "" && box == store.withRole(b.unifies) || b.unifies == "" && store == b.owner && path.Dir(box.path) == b.path {
				children = append(children, box)
			}
		}
	}
	return children
}

// listed is what scripts see. A unified mailbox is in no order, and in another one each time.
func (b *mailbox) listed(e *jxa.Event) []*message {
	if b.unifies == "" {
		b.stall(e)
		return b.messages
	}
	var all []*message
	for _, child := range b.children() {
		all = append(all, child.listed(e)...)
	}
	turn := e.Mac.Stats.AppleEvents % max(1, len(all))
	return slices.Concat(all[turn:], all[:turn])
}

func (b *mailbox) stall(e *jxa.Event) {
	if e.Mac.Switch("mail.stall") == b.owner.folder && !e.Overdue() {
		e.Hang()
	}
}

func (b *mailbox) unreadCount() (count int) {
	if b.unifies != "" {
		for _, child := range b.children() {
			count += child.unreadCount()
		}
		return count
	}
	for _, m := range b.messages {
		if !m.deleted && (!m.read || b == b.owner.withRole("drafts")) {
			count++
		}
	}
	if b.owner.Type == "unknown" && b == b.owner.withRole("inbox") {
		return count / 3 // Exchange's cached figure lags
	}
	return count
}

// mailboxElements is flat for an account, and there a nested mailbox answers only to its path.
func mailboxElements(place func(jxa.Object) (owner *account, prefix string)) jxa.Elements {
	list := func(in jxa.Object) []*mailbox {
		if parent, nested := in.(*mailbox); nested {
			return parent.children()
		}
		owner, _ := place(in)
		return owner.mailboxes
	}
	return jxa.Elements{
		List: func(_ *jxa.Event, in jxa.Object) ([]jxa.Object, error) { return jxa.Objects(list(in)), nil },
		Find: func(e *jxa.Event, in jxa.Object, key string, value any) (jxa.Object, int) {
			name, _ := value.(string)
			owner, prefix := place(in)
			if owner.Gmail && !strings.EqualFold(prefix+name, "INBOX") && e.Mac.Switch("mail.labels") == "listed" {
				return nil, 0
			}
			for _, box := range list(in) {
				if key == "name" && strings.EqualFold(box.path, prefix+name) {
					return box, 0
				}
			}
			return nil, 0
		},
	}
}

func placeInMailbox(o jxa.Object) (*account, string) {
	box := o.(*mailbox)
	if box.unifies != "" {
		return box.owner, ""
	}
	return box.owner, box.path + "/"
}

var mailboxClass = &jxa.Class{
	Name: "mailbox",
	Properties: map[string]jxa.Property{
		"name":        jxa.Get(func(b *mailbox) string { return path.Base(b.path) }),
		"unreadCount": jxa.Get((*mailbox).unreadCount),
		"account": jxa.Get(func(b *mailbox) any {
			if b.owner == b.owner.app.local {
				return nil
			}
			return b.owner
		}),
		"container": jxa.Get(func(b *mailbox) any {
			parent := path.Dir(b.path)
			if parent == "." {
				return nil
			}
			return cmp.Or(b.owner.at(parent), &mailbox{owner: b.owner, path: parent})
		}),
	},
	Elements: map[string]jxa.Elements{
		"mailboxes": mailboxElements(placeInMailbox),
		"messages": {
			List: func(e *jxa.Event, in jxa.Object) ([]jxa.Object, error) {
				return jxa.Objects(in.(*mailbox).listed(e)), nil
			},
			Find: findMessage,
		},
	},
	Make: makeMailbox,
}

var containerClass = &jxa.Class{Name: "container", Properties: mailboxClass.Properties, Elements: mailboxClass.Elements}

func findMessage(e *jxa.Event, in jxa.Object, key string, value any) (jxa.Object, int) {
	box := in.(*mailbox)
	id, _ := value.(int)
	found, listed := box.owner.app.byID[id], box.listed(e)
	if key != "id" || found == nil {
		return nil, 0
	}
	if box.holds[found] || e.Mac.Switch("mail.by-id") == "anywhere" || box.unifies != "" && slices.Contains(listed, found) {
		return found, len(listed)
	}
	return nil, 0
}

func makeMailbox(e *jxa.Event, in jxa.Object, properties, _ jxa.Record) (jxa.Object, error) {
	name, _ := properties["name"].(string)
	var owner *account
	switch parent := in.(type) {
	case *App:
		owner = parent.local
	case *account:
		owner = parent
	case *mailbox:
		owner = parent.owner
		name = parent.path + "/" + name
	}
	switch {
	case owner == nil || name == "":
		return nil, jxa.ErrHandlerFailed
	case e.Mac.Switch("mail.new-mailbox") == "refused":
		return nil, nil
	case owner.at(name) != nil && e.Mac.Switch("mail.taken-name") == "twin":
		return owner.add(name), nil
	}
	return owner.ensure(name), nil
}
