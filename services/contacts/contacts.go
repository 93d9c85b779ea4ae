// Package contacts is the Contacts worker.
package contacts

import (
	"context"
	"slices"
	"time"

	"kairos/shared/api/health"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/refresh"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

const app = "contacts"

type service struct {
	contacts *osa.App
	memory   *memory
}

// New describes the worker.
func New() worker.Service {
	contacts := osa.NewOpenableApp("Contacts", "com.apple.AddressBook")
	s := service{contacts, newMemory(contacts)}
	try := func(ctx context.Context, open bool) error {
		_, err := cardsScript.Run(ctx, s.contacts, cardsQuery{Want: "permission", MayOpen: open})
		return err
	}
	return worker.Service{
		Name: app, App: app,
		Limits: []string{
			"Cards are never deleted, since they have no trash. Undo removes only a card that Kairos made and nobody changed.",
			"Nothing is written while a card is being edited in Contacts. A new card goes to the default account.",
			"Cards come from memory, as of as_of. A look-up checks them once they are 30 minutes old, and fresh: true at once.",
		},
		Tools:      []worker.Tool{s.searchTool(), s.birthdaysTool(), s.createTool(), s.updateTool()},
		Operations: []worker.AnyOperation{s.writeCard()},
		Across: worker.Across{
			Day: s.day, Search: s.searchAcross, Identify: s.identify, Open: s.open,
			IDs: catalog.IDs{Pattern: `:ABPerson$`},
		},
		Keeper: s.memory.keeper,
		Start: func(ctx context.Context, host worker.Host) error {
			go s.contacts.CloseWhenUnused(ctx, closeScript)
			return probe.Serve(s.contacts, osa.From(&scripts, "probes"))(ctx, host)
		},
		Permit: func(ctx context.Context) error { return try(ctx, true) },
		Check: func(ctx context.Context) []health.Check {
			return []health.Check{health.Of(app, "permission", "Kairos may control Contacts.", try(ctx, false))}
		},
		Collections: func(ctx context.Context) ([]access.Collection, error) {
			// A group that was just made must be grantable.
			all, _, err := s.memory.current(refresh.With(ctx, refresh.Demands{Fresh: true}), forPerson)
			return all.groups, err
		},
	}
}

// How old the cards may be before a call waits for their check, even if that opens Contacts.
const (
	forPerson   = refresh.Long
	forOverview = 24 * time.Hour
)

// visible gives the book as the call may see it, and its age.
func (s service) visible(ctx context.Context, call worker.Call, oldest time.Duration) (addressBook, time.Time, error) {
	all, asOf, err := s.memory.current(ctx, oldest)
	if err == nil && !call.Rights.SeesAll(app) {
		all, err = s.memory.withPresentGroups(ctx, all)
	}
	asOf = asOf.In(call.Now.Location())
	if !call.Rights.SeesAll(app) && slices.Contains(all.failed, "groups") {
		return addressBook{}, asOf, errGroupsUnknown
	}
	return all.seenWith(call.Rights), asOf, err
}

// seenWith is the one place where a connection's scope is applied. A card exists for it if
// one of its groups is granted and none is revoked.
func (b addressBook) seenWith(rights access.Rights) addressBook {
	if rights.SeesAll(app) {
		return b
	}
	hidden := func(group access.Collection) bool { return !rights.Sees(app, group) }
	revoked := func(group access.Collection) bool { return rights.Revoked(app, access.Read, group) }
	seesUngrouped := !hidden(ungrouped(""))
	seen := addressBook{groups: list.Drop(b.groups, hidden), failed: b.failed, me: b.me, staleGaps: b.staleGaps}
	for _, c := range b.cards {
		groups := list.Drop(c.groups, hidden)
		if (len(groups) > 0 || seesUngrouped) && !slices.ContainsFunc(c.groups, revoked) {
			c.groups = groups
			seen.cards = append(seen.cards, c)
		}
	}
	return seen
}

// lookUp is visible for a call that seeks certain cards. If a book that is behind has none of
// them, the call waits for a newer one: the card may have just been added.
func (s service) lookUp(ctx context.Context, call worker.Call, find func(addressBook) []card) (addressBook, []card, time.Time, error) {
	all, asOf, err := s.visible(ctx, call, forPerson)
	found := find(all)
	if err != nil || len(found) > 0 || clock.Recent(asOf, refresh.Usual) {
		return all, found, asOf, err
	}
	all, asOf, err = s.visible(ctx, call, refresh.Usual)
	return all, find(all), asOf, err
}
