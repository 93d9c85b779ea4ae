package cli

import (
	"context"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/client"
	"kairos/shared/api/front"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/names"
)

type ruleArgs struct {
	named
	App        string `arg:"" help:"One of: ${apps}."`
	Collection string `arg:"" help:"A calendar, list, notes folder, mail account or contact group, by name, path or id; or all."`
	Actions    string `arg:"" help:"A comma list of read, create, edit, complete and delete; or all."`
}

type grantCmd struct{ ruleArgs }

func (c grantCmd) Run(s session) error {
	rule, err := c.rule()
	if err != nil {
		return err
	}
	existing := existingActions(rule.App, rule.Actions)
	saysAll := strings.Contains(strings.ToLower(c.Actions), access.All)
	for _, action := range rule.Actions {
		if !saysAll && !slices.Contains(existing, action) {
			return fault.New(fault.InvalidInput, "%s has no right to %s.", access.Title(rule.App), action).
				WithFix("Its rights are: %s. Nothing was granted.", joinActions(access.AppNamed(rule.App).Actions))
		}
	}
	rule.Actions = existing
	return c.apply(s, rule, (*connections.Connection).Grant)
}

// existingActions leaves out those that no tool of the app needs. Stored rules can hold them.
func existingActions(app string, actions []access.Action) []access.Action {
	return list.Drop(actions, func(action access.Action) bool {
		return !slices.Contains(access.AppNamed(app).Actions, action)
	})
}

type revokeCmd struct{ ruleArgs }

func (c revokeCmd) Run(s session) error {
	rule, err := c.rule()
	if err != nil {
		return err
	}
	return c.apply(s, rule, (*connections.Connection).Revoke)
}

// rule is about all collections, until apply has found the one that is meant.
func (r ruleArgs) rule() (rule access.Rule, err error) {
	rule.ID = access.All
	if rule.App, err = appNamed(r.App); err != nil {
		return rule, err
	}
	rule.Actions, err = parseActions(r.Actions)
	return rule, err
}

func (r ruleArgs) apply(s session, rule access.Rule, change func(*connections.Connection, access.Rule)) error {
	if strings.EqualFold(r.Collection, access.All) {
		return r.edit(s, func(c *connections.Connection) { change(c, rule) })
	}
	collection, existing, err := r.find(s, rule.App)
	if err != nil {
		return err
	}
	rule.ID = collection.ID
	rule.Path = collection.Path
	return r.edit(s, func(c *connections.Connection) {
		if existing != nil {
			c.Follow(rule.App, existing, collection)
		}
		change(c, rule)
	})
}

// find also knows the collections of the connection's rules that have vanished from the app.
func (r ruleArgs) find(s session, app string) (found access.Collection, existing []access.Collection, err error) {
	connection, err := loadConnection(s, r.Name)
	if err != nil {
		return found, nil, err
	}
	terminal := s.terminal()
	defer terminal.Close()
	ctx, cancel := context.WithTimeout(s, front.CallTime)
	defer cancel()
	itself := func(c access.Collection) access.Collection { return c }
	kind := access.AppNamed(app).Collection
	if kind == "" {
		return found, nil, fault.New(fault.InvalidInput, "%s is granted only as a whole.", fault.Term(access.Title(app))).WithFix("Use all as the collection.")
	}
	existing, err = client.Ask(ctx, terminal, front.Collections, app)
	if err == nil {
		found, err = names.Find(kind, r.Collection, existing, itself)
	}
	if err == nil || fault.Is(err, fault.Ambiguous) {
		return found, existing, err
	}
	var remembered []access.Collection
	for _, rule := range slices.Concat(connection.Grants, connection.Revokes) {
		if rule.App == app && rule.ID != access.All && !slices.ContainsFunc(remembered, func(c access.Collection) bool { return c.ID == rule.ID }) {
			remembered = append(remembered, access.Collection{ID: rule.ID, Path: rule.Path, Name: rule.Path[strings.LastIndex(rule.Path, "/")+1:]})
		}
	}
	if former, unknown := names.Find(kind, r.Collection, remembered, itself); unknown == nil {
		return former, nil, nil
	}
	return found, existing, err
}
