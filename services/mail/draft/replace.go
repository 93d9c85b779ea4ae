package draft

import (
	"cmp"
	"context"
	"strings"

	"kairos/services/mail/filing"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/worker"
)

// planReplacement fills what the call does not give from the draft that it replaces.
func (p *draftPlan) planReplacement(ctx context.Context, s Drafter, _ worker.Call) (err error) {
	if p.args.Replaces == "" {
		return nil
	}
	if p.old, err = s.ResolveOne(ctx, p.view, p.args.Replaces, true); err != nil {
		return err
	}
	old := p.old
	d := &p.data
	if old.Box.Role != mailbox.RoleDrafts {
		return fault.New(fault.InvalidInput, "Only a message in Drafts can be replaced.").WithFix("Search with mailbox drafts for its id.")
	}
	trash, err := p.view.MailboxWithRole(old.Box.Account, mailbox.RoleTrash)
	if err != nil {
		return err
	}
	c, err := s.WholeContent(ctx, old, store.MostFileSourceBytes)
	if err != nil {
		return err
	}
	d.Replaced = &filing.Change{Moves: []filing.Move{{ID: p.args.Replaces, Before: store.RefOf(old), To: &trash.ID, Removes: true}}}
	d.KeepsFiles = len(p.args.Attachments) == 0 && !d.Forwards
	for kind, had := range map[*[]message.Address][]message.Address{&d.To: old.Header.To, &d.Cc: old.Header.Cc, &d.Bcc: old.Header.Bcc} {
		if *kind == nil {
			*kind = list.Keep(had, func(a message.Address) bool { return a.Address != "" && !message.HasLineBreak(a.String()) })
		}
	}
	d.Subject = cmp.Or(d.Subject, oneLine(old.Header.Subject))
	if p.args.Body == nil && !d.Forwards {
		d.Body = &c.Text
		d.Quotes = false
	} else {
		p.keepQuotation(c.Text)
	}
	p.intent.FromOthers = p.intent.FromOthers || old.HasOthersText(p.view) || c.HasOthersText()
	p.intent.Preview = true
	p.intent.Removes = 1
	p.intent.Items = []string{store.RefOf(old).Item()}
	p.intent.Needs = access.WithNeeds(p.intent.Needs, store.RightTo(access.Delete, old.Box))
	p.intent.Warnings = []string{"The old draft goes to the Trash. The new one is plain text."}
	if c.Source == "" && d.KeepsFiles {
		p.intent.Warnings = append(p.intent.Warnings, "Only the files that Mail lists are carried over, and it can omit some.")
	}
	if old.Header.Parents != nil && p.original == nil && !message.IsForward(old.Header.Subject, c.Text) {
		whyNot, err := p.keepThread(ctx, s)
		if err != nil {
			return err
		}
		if whyNot != "" {
			p.intent.Warnings = append(p.intent.Warnings, "The new draft leaves the old one's thread, since "+whyNot+".")
		}
	}
	p.intent.Changes = p.fields(old.Header, c)
	return nil
}

// keepQuotation puts what the old draft quoted or forwarded below a new body, unless the call quotes anew.
func (p *draftPlan) keepQuotation(oldText string) {
	d := &p.data
	quoted := message.Quotation(oldText)
	if quoted != "" && p.args.Quote && p.original == nil && !strings.Contains(comparableText(d.written()), comparableText(quoted)) {
		d.Body = new(d.written() + "\n\n" + quoted)
	}
}

// keepThread makes the new draft a reply to what the old one answered. No script can set the
// headers otherwise. It gives the reason if that cannot be done.
func (p *draftPlan) keepThread(ctx context.Context, s Drafter) (whyNot string, err error) {
	d := &p.data
	parents := p.old.Header.Parents
	original, err := s.ResolveOne(ctx, p.view, store.Link(parents[len(parents)-1]), false)
	if fault.Is(err, fault.NotFound) {
		return "Mail no longer has the message that it answers", nil
	}
	if err != nil {
		return "", err
	}
	// Mail addresses a reply itself, and no script can take a recipient out.
	added := original.Header.From
	if original.Header.ReplyTo != nil {
		added = original.Header.ReplyTo
	}
	if p.view.IsFromMe(original.Header) {
		added = original.Header.To
	}
	if !includes(d.To, added) {
		return "a reply would also go to " + oneLine(message.Join(added)), nil
	}
	p.original = original
	d.Original = new(store.RefOf(original))
	p.intent.Needs = access.WithNeeds(p.intent.Needs, store.RightTo(access.Read, original.Box))
	return "", nil
}
