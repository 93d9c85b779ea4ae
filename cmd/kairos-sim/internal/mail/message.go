package mail

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// message is a row of Mail's index. On Gmail several mailboxes list the same row.
type message struct {
	*file
	id       int
	home     *mailbox
	received time.Time

	read, junk, deleted bool
	flag                int
	// answered is IMAP's mark. Mail sets it when a reply is sent, not when one is drafted.
	answered bool
	// gone is set once the row is in no mailbox, for the references that scripts still hold.
	gone bool
}

func (*message) Class() *jxa.Class { return messageClass }

func (m *message) Describe() string {
	return m.home.Describe() + ".messages.byId(" + strconv.Itoa(m.id) + ")"
}

const (
	changeCost    = 100 * time.Millisecond
	bodyCost      = 50 * time.Millisecond
	harshBodyCost = 1200 * time.Millisecond
	downloadCost  = 1500 * time.Millisecond
	slowColumn    = 200 * time.Microsecond
)

func (m *message) fetch(e *jxa.Event) {
	e.Spend(bodyCost)
	if e.Mac.Harsh() {
		e.Spend(harshBodyCost - bodyCost)
	}
	if !m.downloaded && e.Now().Sub(m.received) > 30*24*time.Hour {
		e.Spend(downloadCost)
	}
	m.downloaded = true
}

// spell turns a message's bytes into an Apple Event's text, in the way that a switch chooses.
func (m *message) spell(key string, raw []byte) string {
	if m.home.owner.app.mac.Switch(key) == "bytes" {
		return byteForByte(raw)
	}
	if key == "mail.source" && !utf8.Valid(raw) {
		raw, _ = charmap.Windows1252.NewDecoder().Bytes(raw) // every byte has a character
	}
	return asText(raw)
}

func body(get func(*message) string) jxa.Property {
	return jxa.Property{Get: func(e *jxa.Event, o jxa.Object) (any, error) {
		o.(*message).fetch(e)
		return get(o.(*message)), nil
	}}
}

func marking[V any](get func(*message) V, set func(*message, V)) jxa.Property {
	property := jxa.Get(get)
	property.Set = func(e *jxa.Event, o jxa.Object, value any) error {
		typed, ok := value.(V)
		if !ok {
			return jxa.ErrCoercion
		}
		e.Spend(changeCost)
		set(o.(*message), typed)
		return nil
	}
	return property
}

// unreliable adds what can go wrong with any property of a message.
func unreliable(properties map[string]jxa.Property) map[string]jxa.Property {
	for name, sound := range properties {
		properties[name] = jxa.Property{Set: sound.Set, Get: func(e *jxa.Event, o jxa.Object) (any, error) {
			m := o.(*message)
			switch {
			case m.gone:
				return nil, jxa.ErrNoSuchObject
			case m.broken == name:
				return nil, jxa.ErrCoercion
			case !e.Bulk:
			case slices.Contains(m.home.owner.NoBulk, m.home.path):
				return nil, jxa.ErrHandlerFailed
			case name == "dateReceived" && e.Mac.On("mail.shift"):
				e.Mac.Put("mail.shift", "false")
				m.home.shift(e.Now())
			case e.Mac.Switch("mail.columns") == "slow":
				e.Spend(slowColumn)
			}
			return sound.Get(e, o)
		}}
	}
	return properties
}

// shift lets one message arrive and the oldest go, so that only the ids show that the rows moved.
func (b *mailbox) shift(now time.Time) {
	b.remove(b.messages[len(b.messages)-1])
	b.insert(b.row(newFile([]byte("From: late@example.com\nSubject: Just in\nMessage-ID: <just-in@example.com>\n\nHello\n")), now))
}

func (b *mailbox) row(content *file, received time.Time) *message {
	app := b.owner.app
	m := &message{file: content, id: app.nextID(), home: b, received: received, flag: -1}
	app.byID[m.id] = m
	return m
}

func never(*message) bool { return false }

var messageClass = &jxa.Class{
	Name: "message",
	Properties: unreliable(map[string]jxa.Property{
		"id":            jxa.Get(func(m *message) int { return m.id }),
		"messageId":     jxa.Get(func(m *message) any { return orMissing(m.messageID()) }),
		"subject":       jxa.Get(func(m *message) string { return m.decoded("Subject") }),
		"sender":        jxa.Get(func(m *message) string { return m.decoded("From") }),
		"replyTo":       jxa.Get(func(m *message) string { return m.decoded("Reply-To") }),
		"dateReceived":  jxa.Get(func(m *message) time.Time { return m.received }),
		"dateSent":      jxa.Get(func(m *message) time.Time { return m.sent() }),
		"messageSize":   jxa.Get(func(m *message) int { return m.size() }),
		"allHeaders":    jxa.Get(func(m *message) string { return m.spell("mail.headers", m.head()) }),
		"content":       body((*message).content),
		"source":        body(func(m *message) string { return m.spell("mail.source", m.arrived()) }),
		"wasRepliedTo":  jxa.Get(func(m *message) bool { return m.answered }),
		"wasForwarded":  jxa.Get(never),
		"wasRedirected": jxa.Get(never),

		"backgroundColor": jxa.Get(func(*message) string { return "none" }),
		"readStatus":      marking(func(m *message) bool { return m.read }, func(m *message, read bool) { m.read = read }),
		"junkMailStatus":  marking(func(m *message) bool { return m.junk }, func(m *message, junk bool) { m.junk = junk }),
		"flagIndex":       marking(func(m *message) int { return m.flag }, func(m *message, flag int) { m.flag = min(max(flag, -1), 6) }),
		"flaggedStatus": marking(func(m *message) bool { return m.flag >= 0 }, func(m *message, flagged bool) {
			m.flag = max(m.flag, 0)
			if !flagged {
				m.flag = -1
			}
		}),
		"deletedStatus": marking(func(m *message) bool { return m.deleted }, func(m *message, deleted bool) {
			m.deleted = deleted
			if deleted {
				m.home.owner.app.mac.Stats.Destroyed++
			}
		}),
		"mailbox": {
			Get: jxa.Get(func(m *message) *mailbox { return m.home }).Get,
			Set: func(e *jxa.Event, o jxa.Object, to any) error { return o.(*message).move(e, to) },
		},
	}),
	Elements: map[string]jxa.Elements{
		"toRecipients":    jxa.List(func(m *message) []*recipient { return m.recipients("To") }),
		"ccRecipients":    jxa.List(func(m *message) []*recipient { return m.recipients("Cc") }),
		"bccRecipients":   jxa.List(func(m *message) []*recipient { return m.recipients("Bcc") }),
		"recipients":      jxa.List(func(m *message) []*recipient { return m.recipients("To", "Cc", "Bcc") }),
		"headers":         jxa.List(func(m *message) []*header { return m.headers() }),
		"mailAttachments": jxa.List(func(m *message) []*mailAttachment { return m.listedAttachments() }),
	},
	PickCost: func(siblings int, harsh bool) time.Duration {
		if harsh {
			return time.Duration(siblings) * 53 * time.Microsecond
		}
		return time.Duration(siblings) * time.Microsecond
	},
	HarshColumn: func(string) time.Duration { return 300 * time.Microsecond },
	WhoseCost: func(property string) time.Duration {
		switch {
		case property == "id" || strings.HasPrefix(property, "date"):
			return time.Millisecond
		case strings.HasSuffix(property, "Status") || property == "flagIndex":
			return 3 * time.Millisecond
		}
		return 12 * time.Millisecond
	},
}

func orMissing(text string) any {
	if text == "" {
		return nil
	}
	return text
}

type header struct{ name, content string }

func (*header) Class() *jxa.Class { return headerClass }

var headerClass = &jxa.Class{Name: "header", Properties: map[string]jxa.Property{
	"name":    jxa.Get(func(h *header) string { return h.name }),
	"content": jxa.Get(func(h *header) string { return h.content }),
}}

// recipient stands in the header that kind names.
type recipient struct{ kind, name, address string }

func (r *recipient) Class() *jxa.Class { return recipientClasses[r.kind] }

var recipientClass = &jxa.Class{
	Name: "recipient",
	Properties: map[string]jxa.Property{
		"name":    jxa.Get(func(r *recipient) any { return orMissing(r.name) }),
		"address": jxa.Get(func(r *recipient) string { return r.address }),
	},
	// A plain recipient takes the kind of the list that it is pushed onto.
	Make: func(_ *jxa.Event, in jxa.Object, properties, params jxa.Record) (jxa.Object, error) {
		kinds := map[any]string{"toRecipients": "To", "ccRecipients": "Cc", "bccRecipients": "Bcc"}
		return addRecipient(in, kinds[params["onto"]], properties)
	},
}

var recipientClasses = map[string]*jxa.Class{"To": recipientKind("To"), "Cc": recipientKind("Cc"), "Bcc": recipientKind("Bcc")}

func recipientKind(kind string) *jxa.Class {
	return &jxa.Class{
		Name: strings.ToLower(kind) + "Recipient", Properties: recipientClass.Properties,
		Make: func(_ *jxa.Event, in jxa.Object, properties, _ jxa.Record) (jxa.Object, error) {
			return addRecipient(in, kind, properties)
		},
	}
}

func addRecipient(in jxa.Object, kind string, properties jxa.Record) (jxa.Object, error) {
	draft, ok := in.(*outgoing)
	if !ok || kind == "" {
		return nil, jxa.ErrHandlerFailed
	}
	added := &recipient{kind: kind}
	added.name, _ = properties["name"].(string)
	added.address, _ = properties["address"].(string)
	draft.recipients = append(draft.recipients, added)
	return added, nil
}

type mailAttachment struct {
	id, name, mediaType string
	data                []byte
}

func (*mailAttachment) Class() *jxa.Class { return mailAttachmentClass }

var mailAttachmentClass = &jxa.Class{Name: "mailAttachment", Properties: map[string]jxa.Property{
	"id":         jxa.Get(func(a *mailAttachment) string { return a.id }),
	"name":       jxa.Get(func(a *mailAttachment) string { return a.name }),
	"fileSize":   jxa.Get(func(a *mailAttachment) int { return len(a.data) }),
	"downloaded": jxa.Get(func(*mailAttachment) bool { return true }),
	"mimeType":   {Get: func(*jxa.Event, jxa.Object) (any, error) { return nil, jxa.ErrHandlerFailed }},
}}
