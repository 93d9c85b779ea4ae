// Package contacts is the Contacts worker. It only reads.
package contacts

import (
	"context"
	"embed"
	"slices"
	"time"

	"kairos/shared/api/health"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/storage/cache"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

const app = "contacts"

//go:embed scripts/*.js
var scripts embed.FS

type cardsInput struct {
	// Probe only tries the permission. Open allows opening Contacts for the while.
	Probe bool `json:"probe"`
	Open  bool `json:"open"`
}

var cardsScript = osa.Read[cardsInput, columns]("cards", osa.Columns, osa.From(&scripts, "cards"))

type service struct {
	contacts *osa.App
	cached   *cache.Value[addressBook]
}

// New describes the worker.
func New() worker.Service {
	s := service{osa.NewOpenableApp("Contacts", "com.apple.AddressBook"), cache.New[addressBook](5 * time.Minute)}
	try := func(ctx context.Context, open bool) error {
		_, err := cardsScript.Run(ctx, s.contacts, cardsInput{Probe: true, Open: open})
		return err
	}
	return worker.Service{
		Name: app, App: app,
		Limits: []string{"Contacts is read only: a deleted or overwritten card has no trash to come back from.", "Cards are kept in memory for five minutes."},
		Tools:  []worker.Tool{s.searchTool(), s.birthdaysTool()},
		Across: worker.Across{Day: s.day, Search: s.searchAcross, Identify: s.identify},
		Start:  probe.Serve(app, s.contacts),
		Permit: func(ctx context.Context) error { return try(ctx, true) },
		Check: func(ctx context.Context) []health.Check {
			return []health.Check{health.Of(app, "permission", "Kairos may control Contacts.", try(ctx, false))}
		},
		Collections: func(ctx context.Context) ([]access.Collection, error) {
			s.cached.Forget() // a group that was just made must be grantable
			all, _, err := s.load(ctx)
			return all.groups, err
		},
	}
}

func (s service) load(ctx context.Context) (addressBook, time.Time, error) {
	return s.cached.Get(ctx, func() (addressBook, error) {
		read, err := cardsScript.Run(ctx, s.contacts, cardsInput{Open: true})
		if err != nil {
			return addressBook{}, err
		}
		return read.parse()
	})
}

// visible is the one place where a connection's scope is applied. A card exists for it if
// one of its groups is granted and none is revoked.
func (s service) visible(ctx context.Context, call worker.Call) (addressBook, time.Time, error) {
	all, asOf, err := s.load(ctx)
	asOf = asOf.In(call.Now.Location())
	if call.Rights.SeesAll(app) {
		return all, asOf, err
	}
	if slices.Contains(all.failed, "groups") {
		return addressBook{}, asOf, errGroupsUnknown
	}
	hidden := func(group access.Collection) bool { return !call.Rights.Sees(app, group) }
	revoked := func(group access.Collection) bool { return call.Rights.Revoked(app, access.Read, group) }
	ungrouped := !hidden(access.Collection{ID: "no group"})
	seen := addressBook{groups: slices.DeleteFunc(slices.Clone(all.groups), hidden), failed: all.failed}
	for _, c := range all.cards {
		groups := slices.DeleteFunc(slices.Clone(c.groups), hidden)
		if (len(groups) > 0 || ungrouped) && !slices.ContainsFunc(c.groups, revoked) {
			c.groups = groups
			seen.cards = append(seen.cards, c)
		}
	}
	return seen, asOf, err
}
