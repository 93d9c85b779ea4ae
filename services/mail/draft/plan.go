// Package draft saves new messages, replies and forwards in Drafts. Nothing here can send.
package draft

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kairos/services/mail/filing"
	"kairos/services/mail/finding"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/manage"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/across"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/storage/files"
	"kairos/shared/text/lazy"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Drafter saves drafts.
type Drafter struct {
	*store.Store
	Finder *finding.Finder
}

type draftArgs struct {
	To          []string `json:"to" max:"200" help:"Addresses or cards' names. In a reply, added to Mail's own"`
	Cc          []string `json:"cc" max:"200"`
	Bcc         []string `json:"bcc" max:"200"`
	Subject     string   `json:"subject"`
	Body        *string  `json:"body" is:"text" help:"Plain text"`
	From        string   `json:"from" help:"One of the user's addresses"`
	Signature   string   `json:"signature" help:"Name, from mail_settings"`
	Attachments []string `json:"attachments" max:"20" help:"Files in the attachment folder"`
	ReplyToID   string   `json:"reply_to_id"`
	ReplyAll    bool     `json:"reply_all"`
	Quote       bool     `json:"quote" default:"true" help:"Quote the original in a reply"`
	ForwardID   string   `json:"forward_id"`
	Replaces    string   `json:"replaces" help:"Id of a draft: it fills what is not given, then goes to the Trash. Previews first"`
	Open        bool     `json:"open" help:"Leave the window up for the user to press Send"`
	Save        bool     `json:"save" default:"true" help:"false: only open Mail's own window, whose text is not sent as a quotation"`
}

func (s Drafter) DraftTool() worker.Tool {
	return worker.Write[result.DraftSaved](tool.Def{
		Name: "mail_create_draft", Title: "Save a draft", Effect: tool.Adds, Actions: []access.Action{access.Create}, MayPreview: true,
		Description:   "Save a new message, reply or forward in Drafts. It is never sent: only the user can send it. Tell the user of any warnings.",
		Example:       `{"to":["ines@example.com"],"subject":"Friday","body":"Friday works."}`,
		MakesTestItem: true,
	}, s.planDraft)
}

func (args draftArgs) check() error {
	switch {
	case args.ReplyToID != "" && args.ForwardID != "":
		return fault.New(fault.InvalidInput, "A draft is a reply or a forward, not both.")
	case args.ReplyAll && args.ReplyToID == "":
		return fault.New(fault.InvalidInput, "reply_all needs reply_to_id.")
	case message.HasLineBreak(args.Subject):
		return fault.New(fault.InvalidInput, "The subject must be one line.").WithFix("Take out the line break, or move the rest into the body.")
	case args.Body == nil && len(args.To)+len(args.Cc)+len(args.Bcc)+len(args.Attachments) == 0 && args.Subject+args.ReplyToID+args.ForwardID+args.Replaces == "":
		return fault.New(fault.InvalidInput, "The draft would be empty.").WithFix("Give to, subject or body.")
	}
	return args.checkUnsaved()
}

// oneLine keeps text of other people's, or of Mail's settings, from starting a header.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// nameWithComma finds a name such as Lind, Bo that lacks its quotation marks.
var nameWithComma = lazy.Regexp(`(^|,)\s*([^,:<>@"\\]+(?:,[^,:<>@"\\]*[^,:<>@"\\\s])+)\s*<`)

// parseRecipients takes addresses and, by a whole name, nickname or relation, all of a card's.
func (p *draftPlan) parseRecipients(ctx context.Context, call worker.Call, name string, given []string) (all []message.Address, err error) {
	for _, text := range given {
		if !strings.Contains(text, "@") && !message.HasLineBreak(text) && strings.TrimSpace(text) != "" {
			ofCard, err := p.addressesOf(ctx, call, name, strings.TrimSpace(text))
			if err != nil {
				return nil, err
			}
			all = append(all, ofCard...)
			continue
		}
		list, err := message.ParseAddresses(strings.TrimRight(text, ",; "))
		if err != nil {
			list, err = message.ParseAddresses(strings.ReplaceAll(text, ";", ","))
		}
		if err != nil {
			list, err = message.ParseAddresses(nameWithComma().ReplaceAllString(strings.ReplaceAll(text, ";", ","), `$1"$2" <`))
		}
		if err != nil || len(list) == 0 || message.HasLineBreak(text+message.Join(list)) {
			return nil, fault.New(fault.InvalidInput, "%s in %s is not an address on one line.", safetext.Quote(text), fault.Term(name)).
				WithFix(`Write ines@example.com or "Carvalho, Ines" <ines@example.com>; contacts_search finds addresses.`)
		}
		all = append(all, list...)
	}
	return all, nil
}

func (p *draftPlan) addressesOf(ctx context.Context, call worker.Call, field, name string) (all []message.Address, err error) {
	taken, answer, err := finding.CardOf(ctx, call, across.Party{Name: name, LeastFit: across.Wholly})
	switch {
	case err != nil:
		return nil, err
	case taken == nil:
		refusal := fault.New(fault.InvalidInput, "%s in %s is neither an address nor the whole name of a card that this connection can read.", safetext.Quote(name), fault.Term(field))
		refusal.Candidates = answer.Near
		return nil, refusal.WithFix("Write ines@example.com, or a card's whole name or nickname; contacts_search finds both.")
	}
	for _, address := range taken.Addresses {
		if parsed, err := message.ParseAddresses(address); err == nil && len(parsed) == 1 {
			all = append(all, message.Address{Name: oneLine(taken.Name), Address: parsed[0].Address})
		}
	}
	if all == nil {
		return nil, fault.New(fault.NotFound, "The card of %s has no e-mail address.", safetext.Quote(taken.Name)).WithFix("Give the address itself.")
	}
	p.data.People = append(p.data.People, *taken)
	return all, nil
}

// draftPlan is a draft being planned.
type draftPlan struct {
	view   mailbox.View
	args   draftArgs
	data   drafting
	intent change.Intent
	// original is what is answered or forwarded; old is the draft that is replaced.
	original, old *store.Message
}

func (s Drafter) planDraft(ctx context.Context, call worker.Call, args draftArgs) (none change.Intent, err error) {
	if err := args.check(); err != nil {
		return none, err
	}
	asked := composition{Subject: args.Subject, ReplyAll: args.ReplyAll, Forwards: args.ForwardID != "", Open: args.Open}
	p := draftPlan{args: args, data: drafting{composition: asked, Folder: call.Files}}
	if args.Body != nil {
		p.data.Body = new(strings.ReplaceAll(*args.Body, "\r\n", "\n"))
	}
	parts := []func(context.Context, Drafter, worker.Call) error{p.planRecipients, p.planFiles, p.planOriginal}
	if args.Save {
		parts = append(parts, p.planReplacement, p.planSender, p.planSignature)
	}
	for _, planPart := range parts {
		if err := planPart(ctx, s, call); err != nil {
			return none, err
		}
	}
	if !args.Save {
		return s.planUnsaved(p)
	}
	return s.DraftOperation().Plan(p.finish(), p.data), nil
}

func (p *draftPlan) planRecipients(ctx context.Context, _ Drafter, call worker.Call) (err error) {
	if p.data.To, err = p.parseRecipients(ctx, call, "to", p.args.To); err != nil {
		return err
	}
	if p.data.Cc, err = p.parseRecipients(ctx, call, "cc", p.args.Cc); err != nil {
		return err
	}
	p.data.Bcc, err = p.parseRecipients(ctx, call, "bcc", p.args.Bcc)
	return err
}

func (p *draftPlan) planFiles(_ context.Context, _ Drafter, call worker.Call) error {
	for _, name := range p.args.Attachments {
		file, err := files.Folder(call.Files).Find(name)
		if err != nil {
			return err
		}
		p.data.Files = append(p.data.Files, file)
	}
	return nil
}

// planOriginal writes the quotation itself: Mail's own cannot be read, and a body replaces it.
func (p *draftPlan) planOriginal(ctx context.Context, s Drafter, call worker.Call) (err error) {
	if p.view, err = s.PresentView(ctx, call); err != nil {
		return err
	}
	id := p.args.ReplyToID + p.args.ForwardID
	if id == "" {
		return nil
	}
	if p.original, err = s.ResolveOne(ctx, p.view, id, false); err != nil {
		return err
	}
	r := p.original
	p.data.Original = new(store.RefOf(r))
	p.intent.FromOthers = r.HasOthersText(p.view)
	p.intent.Needs = access.WithNeeds(p.intent.Needs, store.RightTo(access.Read, r.Box))
	if message.HasLineBreak(r.Header.Subject) && p.data.Subject == "" {
		prefix := "Re: "
		if p.data.Forwards {
			prefix = "Fwd: "
		}
		p.data.Subject = prefix + message.Topic(oneLine(r.Header.Subject))
	}
	switch {
	case !p.data.Forwards:
		p.data.Quotes = p.args.Quote
	case p.data.written() != "":
		p.data.Quotes = true
	default:
		p.data.Body = nil // Mail fills a forward that has no text of its own
	}
	return nil
}

func quotation(v mailbox.View, r *store.Message, text string, forwards bool) string {
	date := v.Date(r.Date)
	from := oneLine(message.Join(r.Header.From))
	if forwards {
		return fmt.Sprintf("Begin forwarded message:\n\nFrom: %s\nSubject: %s\nDate: %s\nTo: %s\n\n%s", from, oneLine(r.Header.Subject), date, oneLine(message.Join(r.Header.To)), text)
	}
	return fmt.Sprintf("On %s, %s wrote:\n\n> %s", date, from, strings.ReplaceAll(text, "\n", "\n> "))
}

func (p *draftPlan) planSignature(ctx context.Context, s Drafter, call worker.Call) error {
	if p.args.Signature == "" {
		return nil
	}
	all, err := manage.Manager{Store: s.Store}.Settings(ctx, call, false)
	if err != nil {
		return err
	}
	chosen, err := manage.FindSignature(p.args.Signature, all.Signatures)
	p.data.Signature = &chosen
	return err
}

// fields compares the draft with the one that it replaces, or with nothing.
func (p *draftPlan) fields(old *message.Head, c store.Content) []change.Field {
	d := p.data
	var had, has []string
	for _, file := range c.Attachments {
		had = append(had, file.Name)
	}
	for _, file := range d.Files {
		has = append(has, file.Name())
	}
	if d.KeepsFiles {
		has = had
	}
	signature := ""
	if d.Signature != nil {
		signature = d.Signature.Content
	}
	return list.Keep([]change.Field{
		{Field: "to", From: message.Join(old.To), To: message.Join(d.To)}, {Field: "cc", From: message.Join(old.Cc), To: message.Join(d.Cc)},
		{Field: "bcc", From: message.Join(old.Bcc), To: message.Join(d.Bcc)}, {Field: "subject", From: old.Subject, To: d.Subject},
		{Field: "body", From: c.Text, To: d.written()}, {Field: "attachments", From: strings.Join(had, ", "), To: strings.Join(has, ", ")},
		{Field: "signature", To: signature},
	}, func(f change.Field) bool { return f.From != f.To })
}

// fieldsFromOriginal shows what Mail itself fills in for a reply or a forward.
func (p *draftPlan) fieldsFromOriginal() (fields []change.Field) {
	if p.original == nil {
		return nil
	}
	head := p.original.Header
	prefix := "Fwd: "
	if !p.data.Forwards {
		prefix = "Re: "
		fields = append(fields, change.Field{Field: "replies to", To: cmp.Or(message.Join(head.ReplyTo), message.Join(head.From))})
	}
	if p.data.ReplyAll {
		fields = append(fields, change.Field{Field: "and to all of", To: message.Join(slices.Concat(head.To, head.Cc))})
	}
	if p.data.Subject == "" {
		fields = append(fields, change.Field{Field: "subject", To: prefix + message.Topic(head.Subject)})
	}
	if p.data.Quotes || p.data.Forwards {
		fields = append(fields, change.Field{Field: "includes", To: "the original message"})
	}
	return fields
}

func (p *draftPlan) finish() change.Intent {
	intent := p.intent
	d := p.data
	intent.Action = "create"
	intent.State = rawjson.Hash(d)
	what := "draft " + safetext.Quote(d.Subject)
	switch {
	case d.Forwards:
		what = "draft that forwards " + safetext.Quote(p.original.Header.Subject)
	case p.original != nil:
		what = "draft reply to " + safetext.Quote(p.original.Header.Subject)
	}
	if d.To != nil {
		what += " for " + safetext.Line(message.Join(d.To), 120)
	}
	intent.Summary = "Save a " + what + ", from " + d.From
	if p.old != nil {
		intent.Action = "replace"
		intent.UndoWait = filing.WaitAfterMove
		intent.Summary = "Replace the draft " + safetext.Quote(p.old.Header.Subject) + " with a " + what + ", from " + d.From
	} else {
		intent.Changes = append(p.fields(&message.Head{}, store.Content{}), p.fieldsFromOriginal()...)
	}
	return intent
}
