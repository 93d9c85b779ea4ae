package connections

import (
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/keys"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
)

// Owner names the key of a connection.
func Owner(name string) keys.Owner { return keys.Owner{Kind: keys.Connection, Name: name} }

// HasKey reports whether the connection's key file holds the key that it is known by.
func (c Connection) HasKey(home paths.Home) bool {
	_, public, err := Owner(c.Name).Load(home)
	return err == nil && public == c.PublicKey
}

// Add makes a connection with a new key and no rights.
func (f *File) Add(home paths.Home, name string) (*Connection, error) {
	name = strings.ToLower(name)
	if !validName(name) {
		return nil, fault.New(fault.InvalidInput, "%s cannot be the name of a connection.", safetext.Quote(name)).
			WithFix("Use up to 40 of a-z, 0-9, - and _, such as work-agent.")
	}
	if _, err := f.Named(name); err == nil {
		return nil, fault.New(fault.Conflict, "The connection %s exists already.", name).
			WithFix("See it with `kairos connection show %s`, or choose another name.", name)
	}
	if err := Owner(name).Remove(home); err != nil {
		return nil, err
	}
	key, err := Owner(name).Ensure(home)
	if err != nil {
		return nil, err
	}
	f.Connections = append(f.Connections, Connection{Name: name, PublicKey: key, Grants: []access.Rule{}})
	return &f.Connections[len(f.Connections)-1], nil
}

// Remove deletes a connection and its key.
func (f *File) Remove(home paths.Home, name string) error {
	found, err := f.Named(name)
	if err != nil {
		return err
	}
	name = found.Name
	f.Connections = slices.DeleteFunc(f.Connections, func(c Connection) bool { return c.Name == name })
	return Owner(name).Remove(home)
}

// GrantEverything grants every action in every app.
func (c *Connection) GrantEverything() {
	for _, app := range access.Apps {
		c.Grant(access.Rule{App: app, ID: access.All, Actions: access.Actions})
	}
}

// Grant adds the rule. A grant on one collection lifts a revoke on it; a grant on all lifts none.
func (c *Connection) Grant(rule access.Rule) {
	c.Grants = with(c.Grants, rule)
	c.Revokes = without(c.Revokes, rule, func(old access.Rule) bool { return old.ID == rule.ID })
}

// Follow hands the revokes on a collection that has vanished to the one that now has its
// path, so that a grant on that one can lift them.
func (c *Connection) Follow(app string, existing []access.Collection, to access.Collection) {
	for i, rule := range c.Revokes {
		vanished := !slices.ContainsFunc(existing, func(one access.Collection) bool { return one.ID == rule.ID })
		if rule.App == app && vanished && fold.Text(rule.Path) == fold.Text(to.Path) {
			c.Revokes[i].ID = to.ID
		}
	}
}

// Revoke takes the actions away. On one collection it is kept, to beat any wider grant.
func (c *Connection) Revoke(rule access.Rule) {
	c.Grants = without(c.Grants, rule, func(old access.Rule) bool { return rule.ID == access.All || old.ID == rule.ID })
	if rule.ID != access.All {
		c.Revokes = with(c.Revokes, rule)
	}
}

func with(rules []access.Rule, rule access.Rule) []access.Rule {
	at := slices.IndexFunc(rules, func(old access.Rule) bool { return old.App == rule.App && old.ID == rule.ID })
	if at < 0 {
		at = len(rules)
		rules = append(rules, access.Rule{App: rule.App, ID: rule.ID})
	}
	both := slices.Concat(rules[at].Actions, rule.Actions)
	rules[at].Path = rule.Path
	rules[at].Actions = list.Common(access.Actions, both)
	return rules
}

func without(rules []access.Rule, rule access.Rule, covers func(access.Rule) bool) []access.Rule {
	for i, old := range rules {
		if old.App == rule.App && covers(old) {
			rules[i].Actions = list.Without(old.Actions, rule.Actions)
		}
	}
	return slices.DeleteFunc(rules, func(old access.Rule) bool { return len(old.Actions) == 0 })
}
