package draft

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

var errNoSender = fault.New(fault.NotFound, "There is no account that a draft could be from.").WithFix("Add or enable one in Mail > Settings > Accounts.")

func senderOf(owner *mailbox.Account, address string) string {
	return message.Address{Name: oneLine(owner.FullName), Address: address}.String()
}

// planSender always names a sender: given none or a foreign one, Mail takes its default without a word.
func (p *draftPlan) planSender(ctx context.Context, s Drafter, _ worker.Call) error {
	senders := mailbox.View{Accounts: list.Keep(p.view.Accounts, func(a *mailbox.Account) bool { return a.Enabled && len(a.Addresses) > 0 })}
	if senders.Accounts == nil {
		return errNoSender
	}
	var home *mailbox.Account
	var wanted []message.Address
	models := list.Keep([]*store.Message{p.old, p.original}, store.IsPresent)
	hasChoice := len(senders.Accounts) > 1 || len(senders.Accounts[0].Addresses) > 1
	if models == nil && p.args.From == "" && hasChoice {
		last, err := s.Finder.LastExchange(ctx, p.view, slices.Concat(p.data.To, p.data.Cc, p.data.Bcc))
		if err != nil {
			return err
		}
		models = list.Keep([]*store.Message{last}, store.IsPresent)
		isKnown := last != nil && (slices.Contains(senders.Accounts, last.Box.Account) || slices.ContainsFunc(slices.Concat(last.Header.From, last.Header.To, last.Header.Cc), senders.IsMine))
		p.data.FromGuessed = !isKnown && len(senders.Accounts) > 1
	}
	for _, r := range models {
		home = cmp.Or(home, r.Box.Account)
		if r.Box.HoldsOwnMail() {
			wanted = append(wanted, r.Header.From...)
		}
		wanted = slices.Concat(wanted, r.Header.To, r.Header.Cc, r.Header.DeliveredTo)
	}
	if at := slices.Index(senders.Accounts, home); at >= 0 {
		senders.Accounts = slices.Insert(slices.Delete(senders.Accounts, at, at+1), 0, home)
		wanted = append(list.Keep(wanted, func(a message.Address) bool { return home.Address(a.Address) != "" }), message.Address{Address: home.Addresses[0]})
	}
	wanted = append(wanted, message.Address{Address: p.view.Layout.Primary}, message.Address{Address: senders.Accounts[0].Addresses[0]})
	if p.args.From != "" {
		var err error
		if wanted, err = givenSender(senders, p.args.From); err != nil {
			return err
		}
	}
	chosen := list.Keep(wanted, func(a message.Address) bool { return len(senders.Owners(a.Address)) > 0 })[0]
	owners := senders.Owners(chosen.Address)
	owner := owners[max(0, slices.IndexFunc(owners, func(a *mailbox.Account) bool { return chosen.Name != "" && a.FullName == chosen.Name }))]
	p.data.From = owner.Address(chosen.Address)
	p.data.Sender = senderOf(owner, p.data.From)
	// Mail finds the account by the sender, so the draft can land in any account that has the same.
	for _, twin := range p.view.Layout.Accounts {
		if twin.Enabled && twin.Address(p.data.From) != "" && twin.FullName == owner.FullName {
			p.intent.Needs = access.WithNeeds(p.intent.Needs, access.Need{Action: access.Create, Collection: twin.Collection()})
		}
	}
	return nil
}

// givenSender takes one of the accounts' addresses, or the name of an account.
func givenSender(v mailbox.View, from string) ([]message.Address, error) {
	if list, err := message.ParseAddresses(from); err == nil && len(list) == 1 && !message.HasLineBreak(from) && len(v.Owners(list[0].Address)) > 0 {
		return list, nil
	}
	if named, err := v.Account(from); err == nil {
		return []message.Address{{Name: named.FullName, Address: named.Addresses[0]}}, nil
	}
	refusal := fault.New(fault.InvalidInput, "%s is not an address of an account in Mail.", safetext.Quote(from))
	for _, a := range v.Accounts {
		refusal.Candidates = append(refusal.Candidates, a.Addresses...)
	}
	return nil, refusal.WithFix("Use one of: %s.", strings.Join(refusal.Candidates, ", "))
}
