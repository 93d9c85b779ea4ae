package mail

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"mime"
	netmail "net/mail"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jhillyerd/enmime/v2"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// outgoing is a message that is being written.
type outgoing struct {
	app                   *App
	id                    int
	sender, subject, text string
	visible, closed       bool
	recipients            []*recipient
	attachments           []*attachment
	signature             *signature
	// original is what is answered or forwarded. inherited is Mail's own text for it, which scripts cannot read.
	original  *message
	forwards  bool
	inherited string
	// opens is when the window of a reply or forward is up.
	opens time.Time
	saved *message
}

func (*outgoing) Class() *jxa.Class { return outgoingClass }

const (
	windowTime = 400 * time.Millisecond
	editorTime = 600 * time.Millisecond
)

func (o *outgoing) setText(e *jxa.Event, value any) error {
	text, ok := value.(string)
	if !ok {
		return jxa.ErrCoercion
	}
	behaviour := e.Mac.Switch("mail.reply-body")
	if o.original != nil && behaviour == "throws" {
		return jxa.ErrCoercion
	}
	if o.original != nil && (behaviour == "never" || behaviour == "late" && e.Now().Before(o.opens.Add(editorTime))) {
		return nil
	}
	o.text = text
	o.inherited = ""
	if !o.forwards || e.Mac.Switch("mail.forward-body") == "drops" {
		o.attachments = nil
	}
	return nil
}

func recipientsOf(kinds ...string) jxa.Elements {
	return jxa.List(func(o *outgoing) []*recipient {
		return slices.DeleteFunc(slices.Clone(o.recipients), func(r *recipient) bool { return !slices.Contains(kinds, r.kind) })
	})
}

var outgoingProperties = map[string]jxa.Property{
	"id":               jxa.Get(func(o *outgoing) int { return o.id }),
	"sender":           jxa.Field(func(o *outgoing) *string { return &o.sender }),
	"subject":          jxa.Field(func(o *outgoing) *string { return &o.subject }),
	"messageSignature": jxa.Field(func(o *outgoing) **signature { return &o.signature }),
	"htmlContent":      jxa.Field(func(*outgoing) *string { return new(string) }),
	"visible": {
		Get: func(e *jxa.Event, o jxa.Object) (any, error) {
			return o.(*outgoing).visible && !o.(*outgoing).closed && !e.Now().Before(o.(*outgoing).opens), nil
		},
		Set: jxa.Field(func(o *outgoing) *bool { return &o.visible }).Set,
	},
	"content": {
		Get: jxa.Get(func(o *outgoing) richText { return richText{o} }).Get,
		Set: func(e *jxa.Event, o jxa.Object, value any) error { return o.(*outgoing).setText(e, value) },
	},
}

var outgoingClass = &jxa.Class{
	Name: "outgoingMessage", Properties: outgoingProperties,
	Elements: map[string]jxa.Elements{
		"toRecipients": recipientsOf("To"), "ccRecipients": recipientsOf("Cc"), "bccRecipients": recipientsOf("Bcc"),
		"recipients": recipientsOf("To", "Cc", "Bcc"),
	},
	Make: func(e *jxa.Event, in jxa.Object, properties, params jxa.Record) (jxa.Object, error) {
		app, ok := in.(*App)
		if !ok {
			return nil, jxa.ErrHandlerFailed
		}
		draft := app.compose()
		for name, value := range properties {
			if set := outgoingProperties[name].Set; set == nil || set(e, draft, value) != nil {
				return nil, jxa.ErrCoercion
			}
		}
		if params["pushed"] == true && e.Mac.Switch("mail.outgoing") == "other" {
			return app.outgoing[0], nil
		}
		return draft, nil
	},
}

func (a *App) compose() *outgoing {
	a.lastWindow++
	draft := &outgoing{app: a, id: a.lastWindow}
	a.outgoing = append(a.outgoing, draft)
	return draft
}

type richText struct{ *outgoing }

func (richText) Class() *jxa.Class   { return richTextClass }
func (t richText) PlainText() string { return t.text }

var richTextClass = &jxa.Class{Name: "richText", Elements: map[string]jxa.Elements{
	"attachments": jxa.List(richText.listedAttachments),
}}

func (t richText) listedAttachments() []*attachment {
	hidden := t.app.mac.Switch("mail.forward-files") == "hidden"
	return slices.DeleteFunc(slices.Clone(t.attachments), func(a *attachment) bool { return hidden && a.data != nil })
}

// attachment is read from its path only when the draft is saved. A forward's own have data instead.
type attachment struct {
	path string
	data []byte
}

func (*attachment) Class() *jxa.Class { return attachmentClass }

var attachmentClass = &jxa.Class{
	Name:       "attachment",
	Properties: map[string]jxa.Property{"fileName": jxa.Get(func(a *attachment) jxa.Path { return jxa.Path(a.path) })},
	Make: func(_ *jxa.Event, in jxa.Object, properties, _ jxa.Record) (jxa.Object, error) {
		text, inText := in.(richText)
		path, isPath := properties["fileName"].(jxa.Path)
		if !inText || !isPath {
			return nil, jxa.ErrHandlerFailed
		}
		added := &attachment{path: string(path)}
		text.attachments = append(text.attachments, added)
		return added, nil
	},
}

// answer opens a window whatever was asked.
func (a *App) answer(e *jxa.Event, direct any, prefix string) (*outgoing, error) {
	original, ok := direct.(*message)
	if !ok || original.gone {
		return nil, jxa.ErrNoSuchObject
	}
	draft := a.compose()
	draft.original = original
	draft.visible = true
	draft.opens = e.Now().Add(windowTime)
	draft.subject = original.decoded("Subject")
	if !strings.HasPrefix(strings.ToLower(draft.subject), strings.ToLower(prefix)) {
		draft.subject = prefix + " " + draft.subject
	}
	return draft, nil
}

func (a *App) reply(e *jxa.Event, direct any, params jxa.Record) (any, error) {
	draft, err := a.answer(e, direct, "Re:")
	if err != nil {
		return nil, err
	}
	original := draft.original
	isMine := func(r *recipient) bool { return slices.Contains(original.home.owner.Addresses, r.address) }
	to := original.recipients("Reply-To")
	if to == nil {
		to = original.recipients("From")
	}
	if slices.ContainsFunc(to, isMine) {
		to = original.recipients("To")
	}
	add := func(kind string, r *recipient) {
		if !slices.ContainsFunc(draft.recipients, func(known *recipient) bool { return known.address == r.address }) {
			draft.recipients = append(draft.recipients, &recipient{kind, r.name, r.address})
		}
	}
	for _, r := range to {
		add("To", r)
	}
	for _, r := range original.recipients("To", "Cc") {
		if params["replyToAll"] == true && !isMine(r) {
			add("Cc", r)
		}
	}
	return draft, nil
}

func (a *App) forward(e *jxa.Event, direct any, _ jxa.Record) (any, error) {
	draft, err := a.answer(e, direct, "Fwd:")
	if err != nil {
		return nil, err
	}
	original := draft.original
	draft.forwards = true
	draft.inherited = fmt.Sprintf("Begin forwarded message:\n\nFrom: %s\nSubject: %s\n\n%s", original.decoded("From"), original.decoded("Subject"), original.content())
	for _, file := range original.attachments() {
		draft.attachments = append(draft.attachments, &attachment{file.name, file.data})
	}
	return draft, nil
}

// sendingAccount falls back to the default without a word when no account has the address.
func (a *App) sendingAccount(sender string, original *message) (*account, string) {
	name, address := "", sender
	if at := strings.LastIndex(sender, "<"); at >= 0 {
		name = strings.Trim(sender[:at], `" `)
		address = strings.Trim(sender[at:], "<>")
	}
	candidates := slices.Clone(a.accounts)
	if original != nil {
		candidates = slices.Insert(candidates, 0, original.home.owner)
	}
	candidates = slices.DeleteFunc(candidates, func(c *account) bool { return !c.Enabled || len(c.Addresses) == 0 })
	for _, byName := range []bool{true, false} {
		for _, candidate := range candidates {
			if slices.Contains(candidate.Addresses, address) && (!byName || candidate.FullName == name) {
				return candidate, address
			}
		}
	}
	if len(candidates) == 0 {
		return nil, ""
	}
	return candidates[0], candidates[0].Addresses[0]
}

func (o *outgoing) save() error {
	owner, address := o.app.sendingAccount(o.sender, o.original)
	if owner == nil || owner.withRole("drafts") == nil {
		return jxa.ErrHandlerFailed
	}
	store := func() error {
		raw, err := o.encode(netmail.Address{Name: owner.FullName, Address: address})
		if err != nil {
			return jxa.ErrHandlerFailed
		}
		if o.saved != nil {
			o.saved.expunge()
		}
		drafts := owner.withRole("drafts")
		o.saved = drafts.row(newFile(raw), o.app.mac.Now())
		o.saved.read = true
		o.saved.local = true
		drafts.insert(o.saved)
		return nil
	}
	if !o.visible {
		// Mail saves a hidden draft again by itself, under a new id and a new Message-ID.
		o.app.mac.Later(10*time.Second, func() { _ = store() })
	}
	return store()
}

// encode wraps a scripted body as a quotation, leaves the plain part empty, and writes header values as they are.
func (o *outgoing) encode(from netmail.Address) ([]byte, error) {
	text := cmp.Or(o.text, o.inherited)
	markup := `<blockquote type="cite">` + strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") + "</blockquote>"
	if o.signature != nil {
		markup += "<div><br></div><div>" + html.EscapeString(o.signature.Content) + "</div>"
	}
	alternatives := enmime.NewPart("multipart/alternative")
	for _, version := range [][2]string{{"text/plain", ""}, {"text/html", markup}} {
		part := enmime.NewPart(version[0])
		part.Content = []byte(version[1])
		part.Charset = "utf-8"
		alternatives.AddChild(part)
	}
	root := enmime.NewPart("multipart/mixed")
	root.AddChild(alternatives)
	for _, file := range o.attachments {
		part := enmime.NewPart(cmp.Or(strings.Split(mime.TypeByExtension(filepath.Ext(file.path)), ";")[0], "application/octet-stream"))
		part.FileName = filepath.Base(file.path)
		part.Disposition = "inline"
		part.Content = file.data
		if file.data == nil {
			var err error
			if part.Content, err = os.ReadFile(file.path); err != nil {
				continue // Mail says nothing of a file that it cannot read
			}
		}
		root.AddChild(part.WithContentTransferEncoding("base64"))
	}

	var raw bytes.Buffer
	fmt.Fprintf(&raw, "From: %s\r\nDate: %s\r\nMessage-Id: <draft-%d@mac.example>\r\nMime-Version: 1.0\r\n", from.String(), o.app.mac.Now().Format(time.RFC1123Z), o.app.nextID())
	first, rest, broken := strings.Cut(o.subject, "\n")
	fmt.Fprintf(&raw, "Subject: %s\r\n", mime.QEncoding.Encode("utf-8", first))
	if broken {
		fmt.Fprintf(&raw, "%s\r\n", rest)
	}
	for _, kind := range []string{"To", "Cc", "Bcc"} {
		var list []string
		for _, r := range o.recipients {
			if r.kind == kind {
				list = append(list, (&netmail.Address{Name: r.name, Address: r.address}).String())
			}
		}
		if list != nil {
			fmt.Fprintf(&raw, "%s: %s\r\n", kind, strings.Join(list, ", "))
		}
	}
	if o.original != nil && !o.forwards && o.original.messageID() != "" {
		parent := "<" + o.original.messageID() + ">"
		fmt.Fprintf(&raw, "In-Reply-To: %s\r\nReferences: %s\r\n", parent, strings.TrimSpace(o.original.header("References")+" "+parent))
	}
	err := root.Encode(&raw)
	return raw.Bytes(), err
}
