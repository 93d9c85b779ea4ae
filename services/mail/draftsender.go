package mail

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/services/mail/message"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

func senderOf(owner *account, address string) string {
	return message.Address{Name: oneLine(owner.FullName), Address: address}.String()
}

// planSender always names a sender: given none or a foreign one, Mail takes its default without a word.
func (p *draftPlan) planSender(ctx context.Context, s Drafter, _ worker.Call) error {
	senders := view{accounts: keep(p.view.accounts, func(a *account) bool { return a.Enabled && len(a.Addresses) > 0 })}
	if senders.accounts == nil {
		return fault.New(fault.NotFound, "There is no account that a draft could be from.").WithFix("Add or enable one in Mail > Settings > Accounts.")
	}
	var home *account
	var wanted []message.Address
	models := keep([]*row{p.old, p.original}, isPresent)
	hasChoice := len(senders.accounts) > 1 || len(senders.accounts[0].Addresses) > 1
	if models == nil && p.args.From == "" && hasChoice {
		last, err := s.Finder.lastExchange(ctx, p.view, slices.Concat(p.data.To, p.data.Cc, p.data.Bcc))
		if err != nil {
			return err
		}
		models = keep([]*row{last}, isPresent)
		isKnown := last != nil && (slices.Contains(senders.accounts, last.box.account) || slices.ContainsFunc(slices.Concat(last.head.From, last.head.To, last.head.Cc), senders.isMine))
		p.data.FromGuessed = !isKnown && len(senders.accounts) > 1
	}
	for _, r := range models {
		home = cmp.Or(home, r.box.account)
		if r.box.holdsOwnMail() {
			wanted = append(wanted, r.head.From...)
		}
		wanted = slices.Concat(wanted, r.head.To, r.head.Cc, r.head.DeliveredTo)
	}
	if at := slices.Index(senders.accounts, home); at >= 0 {
		senders.accounts = slices.Insert(slices.Delete(senders.accounts, at, at+1), 0, home)
		wanted = append(keep(wanted, func(a message.Address) bool { return home.address(a.Address) != "" }), message.Address{Address: home.Addresses[0]})
	}
	wanted = append(wanted, message.Address{Address: p.view.layout.primary}, message.Address{Address: senders.accounts[0].Addresses[0]})
	if p.args.From != "" {
		var err error
		if wanted, err = givenSender(senders, p.args.From); err != nil {
			return err
		}
	}
	chosen := keep(wanted, func(a message.Address) bool { return len(senders.owners(a.Address)) > 0 })[0]
	owners := senders.owners(chosen.Address)
	owner := owners[max(0, slices.IndexFunc(owners, func(a *account) bool { return chosen.Name != "" && a.FullName == chosen.Name }))]
	p.data.From = owner.address(chosen.Address)
	p.data.Sender = senderOf(owner, p.data.From)
	// Mail finds the account by the sender, so the draft can land in any account that has the same.
	for _, twin := range p.view.layout.accounts {
		if twin.Enabled && twin.address(p.data.From) != "" && twin.FullName == owner.FullName {
			p.plan.Needs = withNeeds(p.plan.Needs, access.Need{Action: access.Create, Collection: twin.collection()})
		}
	}
	return nil
}

// givenSender takes one of the accounts' addresses, or the name of an account.
func givenSender(v view, from string) ([]message.Address, error) {
	if list, err := message.ParseAddresses(from); err == nil && len(list) == 1 && !hasLineBreak(from) && len(v.owners(list[0].Address)) > 0 {
		return list, nil
	}
	if named, err := v.account(from); err == nil {
		return []message.Address{{Name: named.FullName, Address: named.Addresses[0]}}, nil
	}
	refusal := fault.New(fault.InvalidInput, "%s is not an address of an account in Mail.", safetext.Quote(from))
	for _, a := range v.accounts {
		refusal.Candidates = append(refusal.Candidates, a.Addresses...)
	}
	return nil, refusal.WithFix("Use one of: %s.", strings.Join(refusal.Candidates, ", "))
}
