package contacts

import (
	"cmp"
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

func (s service) createTool() worker.Tool {
	return worker.Write[result.ContactWrite](tool.Def{
		Name: "contacts_create", Title: "Create a card", Effect: tool.Adds, Actions: []access.Action{access.Create}, MakesTestItem: true,
		Description: "Create a card at once. Search first; tell the user of possible_duplicates.",
		Example:     `{"first_name":"Ines","last_name":"Meyer","add_phone":["mobile: +1 617 555 0100"]}`,
	}, s.planCreate)
}

func (s service) updateTool() worker.Tool {
	return worker.Write[result.ContactWrite](tool.Def{
		Name: "contacts_update", Title: "Change a card", Effect: tool.Changes, Actions: []access.Action{access.Edit}, Previews: true,
		Description: "Change the given fields of a card. Previews first.", Example: `{"id":"ID","add_phone":["work: +1 617 555 0101"]}`,
	}, s.planUpdate)
}

var (
	errNameless = fault.New(fault.InvalidInput, "A card needs a first_name, a last_name or an organization.")
	errUnsaved  = fault.New(fault.Conflict, "Contacts has edits that are not saved, and saving this change would save those too.").
			WithFix("The user can finish or cancel them in Contacts, or quit it. Then call again.")
)

// readForPlan gives the card, if it has an id, and the groups that the call sees.
func (s service) readForPlan(ctx context.Context, call worker.Call, id string) (cardReading, []access.Collection, error) {
	read, err := s.readCard(ctx, id)
	if err == nil && read.unsaved {
		err = errUnsaved
	}
	return read, read.book.seenWith(call.Rights).groups, err
}

func (s service) planCreate(ctx context.Context, call worker.Call, args createArgs) (change.Intent, error) {
	if args.FirstName+args.LastName+args.Organization == "" {
		return change.Intent{}, errNameless
	}
	_, groups, err := s.readForPlan(ctx, call, "")
	if err != nil {
		return change.Intent{}, err
	}
	want, err := updateArgs{createArgs: args}.edited(record{}, groups, call.Now)
	if err != nil {
		return change.Intent{}, err
	}
	want.Company = want.FirstName+want.LastName == ""
	book, _, err := s.visible(ctx, call, forPerson)
	if err != nil {
		return change.Intent{}, err
	}
	c := cardChange{Want: &want, Groups: groups, Duplicates: book.duplicatesOf(want), Gaps: book.gaps("ids", "name", "phones", "emails", "addresses")}
	needs := needsIn(access.Create, groups, want.Groups)
	if needs == nil {
		needs = []access.Need{{Action: access.Create, Collection: ungrouped(want.title())}}
	}
	return s.plan(c, needs), nil
}

// duplicatesOf lists the cards with the same name, or a number or an address in common.
func (b addressBook) duplicatesOf(want record) (found []result.DuplicateContact) {
	const most = 10
	names := []string{fold.Name(want.title()), fold.Name(want.LastName + " " + want.FirstName)}
	for _, c := range b.cards {
		var same []string
		if c.name != "" && slices.Contains(names, c.name) {
			same = append(same, "name")
		}
		stored := [][]result.ContactDetail{c.Phones, c.Emails, c.Addresses}
		for i, list := range want.lists() {
			isWanted := func(detail result.ContactDetail) bool {
				return slices.ContainsFunc(*list.entries, func(e labelledValue) bool { return list.same(e.text(), detail.Number+detail.Address) })
			}
			if slices.ContainsFunc(stored[i], isWanted) {
				same = append(same, list.name)
			}
		}
		if same != nil && len(found) < most {
			found = append(found, result.DuplicateContact{ID: c.ID, Name: c.Name, Same: same})
		}
	}
	return found
}

func (s service) planUpdate(ctx context.Context, call worker.Call, args updateArgs) (change.Intent, error) {
	read, groups, err := s.readForPlan(ctx, call, args.ID)
	if err != nil {
		return change.Intent{}, err
	}
	seen := read.book.seenWith(call.Rights).cards
	if len(seen) == 0 {
		return change.Intent{}, errNoCard
	}
	before := *read.record
	want, err := args.edited(before, groups, call.Now)
	if err != nil {
		return change.Intent{}, err
	}
	if want.FirstName+want.LastName+want.Organization == "" && len(args.Clear) > 0 {
		return change.Intent{}, errNameless
	}
	changedGroups := append(list.Without(want.Groups, before.Groups), list.Without(before.Groups, want.Groups)...)
	needs := append(needsIn(access.Edit, groups, changedGroups), needToEdit(seen[0], read.book.cards[0].groups, call.Rights))
	c := cardChange{Before: &before, Want: &want, Groups: groups}
	intent := s.plan(c, needs)
	if before.same(want) {
		intent.Unchanged = rawjson.Of(c.outcome(read).Result)
	}
	return intent, nil
}

// ungrouped stands for the cards in no group, which only a grant on all covers. It has the
// card's name, by which the self-test is confined to its own.
func ungrouped(cardName string) access.Collection {
	return access.Collection{ID: "no group", Name: cardName, Path: "the cards without a group"}
}

func needsIn(action access.Action, groups []access.Collection, ids []string) (needs []access.Need) {
	for _, group := range groups {
		if slices.Contains(ids, group.ID) {
			needs = append(needs, access.Need{Action: action, Collection: group})
		}
	}
	return needs
}

// needToEdit follows the rule for reading: one of the card's groups must allow it, and none forbid it.
// The need names a group that the call sees. It holds the others in Within, so that a revoke on any
// of them also hides the change and its undo.
func needToEdit(seen card, allGroups []access.Collection, rights access.Rights) access.Need {
	need := access.Need{Action: access.Edit, Collection: ungrouped(seen.Name)}
	for i, group := range seen.groups {
		if rights.Revoked(app, access.Edit, group) {
			need.Collection = group
			break
		}
		if i == 0 || rights.May(app, access.Edit, group) {
			need.Collection = group
		}
	}
	for _, group := range allGroups {
		// A grant to edit counts for nothing in a group that the call may not read.
		wouldWiden := rights.May(app, access.Edit, group) && !rights.Sees(app, group)
		if group.ID != need.Collection.ID && !wouldWiden {
			need.Collection.Within = append(need.Collection.Within, group)
		}
	}
	return need
}

func (s service) plan(c cardChange, needs []access.Need) change.Intent {
	from := cmp.Or(c.Before, &record{})
	intent := change.Intent{
		Outline: change.Outline{Needs: needs}, State: rawjson.Hash(c.Before),
		Changes: from.changesTo(*cmp.Or(c.Want, &record{}), c.Groups), Warnings: c.warnings(),
	}
	title := safetext.Quote(cmp.Or(c.Before, c.Want).title())
	switch {
	case c.Before == nil:
		intent.Action = "create"
		intent.Summary = "Create the card " + title
	case c.Want == nil:
		// Only Kairos' own unchanged creation goes, so it does not count as a removal.
		intent.Action = "delete"
		intent.Summary = "Remove the card " + title
	default:
		intent.Action = "update"
		intent.Summary = "Change the card " + title
	}
	if c.Before != nil {
		intent.Items = []string{c.Before.ID}
	}
	return s.writeCard().Plan(intent, c)
}

func (c cardChange) warnings() (warnings []string) {
	for _, other := range c.Duplicates {
		warnings = append(warnings, "The card "+safetext.Quote(other.Name)+" has the same "+other.Same[0]+".")
	}
	if c.Before == nil || c.Want == nil {
		return warnings
	}
	for i, list := range c.Before.lists() {
		present := *list.entries
		removed := valuesNotIn(present, *c.Want.lists()[i].entries)
		if !slices.Equal(removed, present[len(present)-len(removed):]) {
			warnings = append(warnings, "Undo brings the "+list.name+" back as the card's last.")
		}
	}
	return warnings
}

var errChangedSince = fault.New(fault.Conflict, "The card was changed or deleted since.").WithFix("Change it in Contacts. kairos_open shows it there.")

// undo takes the rights of the change itself, which may have moved the card out of the call's sight.
func (s service) undo(ctx context.Context, call worker.Call, done worker.Done[cardChange, *record]) (change.Intent, error) {
	read, groups, err := s.readForPlan(ctx, call, done.After.ID)
	if err != nil {
		return change.Intent{}, err
	}
	c := cardChange{Before: read.record, Want: done.Data.Before, Groups: groups}
	switch {
	case read.record == nil || !read.record.same(*done.After):
		return change.Intent{}, errChangedSince
	case c.Want == nil && read.record.OtherFieldsHash != done.After.OtherFieldsHash:
		return change.Intent{}, errChangedSince
	}
	return s.plan(c, done.Outline.Needs), nil
}
