package draft

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// mostUnsavedBytes bounds a mailto address, for which Mail states no limit.
const mostUnsavedBytes = 100_000

var mailtoScript = osa.Write[string, struct{}]("mailto", mailbox.Library, osa.From(&scripts, "mailto"))

// unsaved is the journal's record of opening Mail's own compose window.
type unsaved struct {
	To      []message.Address `json:"to"`
	Cc      []message.Address `json:"cc"`
	Bcc     []message.Address `json:"bcc"`
	Subject string            `json:"subject"`
	Body    string            `json:"body"`
	// Quotes is the message whose text goes below Body.
	Quotes   *store.Ref           `json:"quotes,omitempty"`
	People   []result.PersonTaken `json:"people,omitempty"`
	Warnings []string             `json:"warnings,omitempty"`
}

func (args draftArgs) checkUnsaved() error {
	if !args.Save && (len(args.Attachments) > 0 || args.From+args.Signature+args.ForwardID+args.Replaces != "") {
		return fault.New(fault.InvalidInput, "With save false no script reaches the window, so it takes no attachments, from, signature, forward_id or replaces.").
			WithFix("Leave those to the user, or save a draft.")
	}
	return nil
}

func (s Drafter) planUnsaved(p draftPlan) (change.Intent, error) {
	d := &p.data
	intent := p.intent
	if r := p.original; r != nil {
		others := func(to message.Address) bool { return p.view.IsMine(to) || to.Address == "" }
		answered := r.Header.From
		if r.Header.ReplyTo != nil {
			answered = r.Header.ReplyTo
		} else if p.view.IsFromMe(r.Header) {
			answered = r.Header.To
		}
		d.To = slices.Concat(answered, d.To)
		if d.ReplyAll {
			d.Cc = append(slices.DeleteFunc(slices.Concat(r.Header.To, r.Header.Cc), func(to message.Address) bool { return others(to) || includes(d.To, []message.Address{to}) }), d.Cc...)
		}
		d.Subject = cmp.Or(d.Subject, "Re: "+message.Topic(oneLine(r.Header.Subject)))
		intent.Warnings = []string{"Such a window has no reply headers, so only its subject ties it to the thread."}
	}
	data := unsaved{To: d.To, Cc: d.Cc, Bcc: d.Bcc, Subject: d.Subject, Body: d.written(), People: d.People, Warnings: intent.Warnings}
	if d.Quotes {
		data.Quotes = d.Original
	}
	// Mail chooses the account, so the right is needed for each that it could be.
	for _, a := range p.view.Layout.Accounts {
		if a.Enabled && len(a.Addresses) > 0 {
			intent.Needs = access.WithNeeds(intent.Needs, access.Need{Action: access.Create, Collection: a.Collection()})
		}
	}
	if !slices.ContainsFunc(intent.Needs, func(need access.Need) bool { return need.Action == access.Create }) {
		return intent, errNoSender
	}
	intent.Action = "create"
	intent.Summary = "Open an unsaved message " + safetext.Quote(d.Subject) + " in Mail"
	intent.NoUndo = "Nothing was saved. The user closes the window in Mail."
	intent.Changes = p.fields(&message.Head{}, store.Content{})
	return s.UnsavedOperation().Plan(intent, data), nil
}

// link is the mailto address of RFC 6068. It has only the bare addresses, as that asks.
func (u unsaved) link() string {
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	addresses := func(all []message.Address) string {
		var escaped []string
		for _, one := range all {
			escaped = append(escaped, strings.ReplaceAll(escape(oneLine(one.Address)), "%40", "@"))
		}
		return strings.Join(escaped, ",")
	}
	var fields []string
	for _, field := range [][2]string{
		{"cc", addresses(u.Cc)}, {"bcc", addresses(u.Bcc)}, {"subject", escape(u.Subject)}, {"body", escape(strings.ReplaceAll(u.Body, "\n", "\r\n"))},
	} {
		if field[1] != "" {
			fields = append(fields, field[0]+"="+field[1])
		}
	}
	return "mailto:" + addresses(u.To) + "?" + strings.Join(fields, "&")
}

// UnsavedOperation opens a window that no script can see, so nothing can be read back or settled.
func (s Drafter) UnsavedOperation() worker.Operation[unsaved, struct{}] {
	return worker.Operation[unsaved, struct{}]{
		Name: "unsaved", Apply: store.Applying(s.Store, s.openUnsaved),
		Settle: func(context.Context, worker.Run[unsaved]) (change.Verdict, worker.Outcome[struct{}], error) {
			return change.Unclear, worker.Outcome[struct{}]{}, nil
		},
	}
}

func (s Drafter) openUnsaved(ctx context.Context, v mailbox.View, run worker.Run[unsaved]) (none worker.Outcome[struct{}], err error) {
	u := run.Data
	if u.Quotes != nil {
		r, c, err := s.FindWithContent(ctx, v, *u.Quotes, store.MostSourceBytes)
		if err != nil {
			return none, err
		}
		u.Body += "\n\n" + quotation(v, r, c.Text, false)
	}
	if len(u.Body) > mostUnsavedBytes {
		return none, fault.New(fault.InvalidInput, "With save false the text can have %d KB.", mostUnsavedBytes/1000).WithFix("Set quote to false, or save a draft.")
	}
	if _, err := mailtoScript.Run(ctx, s.App, u.link()); err != nil {
		return none, err
	}
	shown := result.MessageWithBody{Cc: message.Strings(u.Cc), Bcc: message.Strings(u.Bcc), Body: &run.Data.Body}
	shown.Message = result.Message{To: message.Strings(u.To), Subject: u.Subject, Origin: store.OthersText(u.Warnings != nil)}
	return worker.Outcome[struct{}]{Result: result.DraftSaved{
		Clock: tool.ClockAt(run.Now), Draft: shown, Unsaved: true, People: u.People, Warnings: u.Warnings,
		Note: "Mail was asked to open a compose window with this. Kairos cannot read that window back, and nothing is saved: the user checks the sender, and sends or saves it.",
	}}, nil
}
