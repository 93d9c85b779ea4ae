package mail

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// forEach makes a command that takes one object or many.
func forEach(run func(*jxa.Event, any, jxa.Record) error, parameters ...string) jxa.Command {
	return jxa.Command{Parameters: parameters, Writes: true, Run: func(e *jxa.Event, direct any, params jxa.Record) (any, error) {
		targets, many := direct.([]any)
		if !many {
			targets = []any{direct}
		}
		for _, target := range targets {
			if err := run(e, target, params); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}}
}

func filing(run func(*message, *jxa.Event, any) error, parameters ...string) jxa.Command {
	return forEach(func(e *jxa.Event, target any, params jxa.Record) error {
		m, ok := target.(*message)
		if !ok {
			return jxa.ErrNotHandled
		}
		return run(m, e, params["to"])
	}, parameters...)
}

func (a *App) commands() map[string]jxa.Command {
	nothing := func(*jxa.Event, any, jxa.Record) (any, error) { return nil, nil }
	sends := func(*jxa.Event, any, jxa.Record) (any, error) {
		a.mac.Stats.MailSent++
		return true, nil
	}
	return map[string]jxa.Command{
		"move":            filing((*message).move, "to"),
		"duplicate":       filing((*message).duplicate, "to", "withProperties"),
		"delete":          forEach(a.delete),
		"save":            forEach(a.save, "in", "as"),
		"close":           forEach(a.close, "saving", "savingIn"),
		"reply":           {Parameters: []string{"openingWindow", "replyToAll"}, Writes: true, Run: a.reply},
		"forward":         {Parameters: []string{"openingWindow"}, Writes: true, Run: a.forward},
		"mailto":          {Writes: true, Run: a.mailto},
		"send":            {Run: sends},
		"bounce":          {Run: sends},
		"redirect":        {Parameters: []string{"openingWindow"}, Run: sends},
		"checkForNewMail": {Parameters: []string{"for"}, Run: nothing},
		"synchronize":     {Parameters: []string{"with"}, Run: nothing},
	}
}

func (m *message) destination(e *jxa.Event, to any) (*mailbox, error) {
	box, ok := to.(*mailbox)
	if ok && box.unifies != "" {
		box = m.home.owner.withRole(box.unifies)
	}
	switch {
	case m.gone:
		return nil, jxa.ErrNoSuchObject
	case box == nil || box.holds == nil:
		return nil, jxa.ErrCoercion
	case box == box.owner.withRole("outbox"), box == box.owner.app.local.at("Outbox"):
		e.Mac.Stats.MailSent++
	}
	e.Spend(changeCost)
	return box, nil
}

// isLabel reports that the mailbox shows the message's own row instead of a copy.
func (b *mailbox) isLabel(m *message) bool {
	owner := b.owner
	return owner.Gmail && owner == m.home.owner && m.home == owner.at(allMail) && b != owner.withRole("trash") && b != owner.withRole("junk")
}

func (m *message) copyInto(box *mailbox) {
	if box.isLabel(m) {
		box.insert(m)
		return
	}
	twin := box.row(m.file, m.received)
	twin.read = m.read
	twin.flag = m.flag
	twin.answered = m.answered
	box.insert(twin)
	if all := box.gathered(); all != nil {
		twin.home = all
		all.insert(twin)
	}
}

// gathered is Gmail's All Mail, if the mailbox's messages live there.
func (b *mailbox) gathered() *mailbox {
	if owner := b.owner; owner.Gmail && b != owner.withRole("trash") && b != owner.withRole("junk") && b != owner.withRole("drafts") {
		return owner.at(allMail)
	}
	return nil
}

func (m *message) duplicate(e *jxa.Event, to any) error {
	box, err := m.destination(e, to)
	if err == nil {
		m.copyInto(box)
	}
	return err
}

// cleanUp is how long a moved message's old row stays listed as deleted.
const cleanUp = 10 * time.Minute

func (m *message) move(e *jxa.Event, to any) error {
	box, err := m.destination(e, to)
	if err != nil || e.Mac.Switch("mail.move") == "ignored" || m.deleted {
		return err
	}
	owner := m.home.owner
	if box.isLabel(m) {
		m.relabel(box, e.Mac.Switch("mail.gmail-move"))
		return nil
	}
	if box == m.home {
		return nil
	}
	m.copyInto(box)
	if owner.Gmail || owner == owner.app.local || e.Mac.Switch("mail.move") == "clean" {
		m.expunge()
	} else {
		m.deleted = true
		e.Mac.Later(cleanUp, m.expunge)
	}
	return nil
}

func (m *message) relabel(box *mailbox, behaviour string) {
	if behaviour == "ignored" {
		return
	}
	for _, other := range box.owner.mailboxes {
		if behaviour == "works" && other != m.home {
			other.remove(m)
		}
	}
	box.insert(m)
}

func (m *message) expunge() {
	for _, box := range m.home.owner.mailboxes {
		if box.holds[m] {
			box.remove(m)
		}
	}
	m.gone = true
	delete(m.home.owner.app.byID, m.id)
}

func (a *App) delete(e *jxa.Event, target any, _ jxa.Record) error {
	switch doomed := target.(type) {
	case *signature:
		a.signatures = slices.DeleteFunc(a.signatures, func(s *signature) bool { return s == doomed })
	case *outgoing:
		return a.close(e, doomed, nil)
	case *message:
		owner := doomed.home.owner
		if trash := owner.withRole("trash"); owner.UsesTrash && trash != nil && trash != doomed.home {
			return doomed.move(e, trash)
		}
		a.mac.Stats.Destroyed++
		doomed.expunge()
	default:
		return jxa.ErrHandlerFailed
	}
	return nil
}

func (a *App) save(e *jxa.Event, target any, params jxa.Record) error {
	switch saved := target.(type) {
	case *outgoing:
		e.Mac.Put("fault.mail", e.Mac.Switch("mail.save-fault"))
		e.Mac.Put("mail.save-fault", "none")
		return e.Write("mail", saved.save)
	case *mailAttachment:
		path, ok := params["in"].(jxa.Path)
		if !ok || e.Mac.Switch("mail.attachment-save") == "fails" || os.WriteFile(string(path), saved.data, 0o644) != nil {
			return jxa.ErrHandlerFailed
		}
		return nil
	}
	return jxa.ErrNotHandled
}

// close does nothing to a hidden message. A closed one stays listed.
func (a *App) close(_ *jxa.Event, target any, params jxa.Record) error {
	draft, ok := target.(*outgoing)
	if !ok {
		return jxa.ErrNotHandled
	}
	if draft.visible {
		draft.closed = true
	}
	if params["saving"] == "yes" {
		return draft.save()
	}
	return nil
}

// mailtoWindow is a compose window that is no outgoing message, so that no script reaches it.
type mailtoWindow struct {
	To      string `json:"to"`
	Cc      string `json:"cc"`
	Bcc     string `json:"bcc"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// mailto reads its address as RFC 6068 says, where a plus sign is no space.
func (a *App) mailto(_ *jxa.Event, direct any, _ jxa.Record) (any, error) {
	text, _ := direct.(string)
	rest, isMailto := strings.CutPrefix(text, "mailto:")
	to, query, _ := strings.Cut(rest, "?")
	fields, err := url.ParseQuery(strings.ReplaceAll("to="+to+"&"+query, "+", "%2B"))
	if !isMailto || err != nil {
		return nil, jxa.ErrCoercion
	}
	a.mailtoWindows = append(a.mailtoWindows, mailtoWindow{
		To: fields.Get("to"), Cc: fields.Get("cc"), Bcc: fields.Get("bcc"), Subject: fields.Get("subject"), Body: strings.ReplaceAll(fields.Get("body"), "\r\n", "\n"),
	})
	return nil, nil
}
