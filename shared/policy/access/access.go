// Package access decides what a connection may do with which collection.
package access

import (
	"slices"
	"strings"

	"kairos/shared/text/fold"
)

// Action is one thing that can be granted.
type Action string

// The actions.
const (
	Read     Action = "read"
	Create   Action = "create"
	Edit     Action = "edit"
	Complete Action = "complete"
	Delete   Action = "delete"
)

// Actions lists them all.
var Actions = []Action{Read, Create, Edit, Complete, Delete}

// Collection is what rights are granted on: a calendar, list, notes folder, mail account
// or contact group. The zero Collection stands for the whole app.
type Collection struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
	// Within lists collections whose rules hold too: the folders around a folder, or a card's other groups.
	Within []Collection `json:"within,omitempty"`
}

// Need is one right that a change requires.
type Need struct {
	Action     Action     `json:"action"`
	Collection Collection `json:"collection"`
}

// WithNeeds appends those that are not there yet.
func WithNeeds(needs []Need, more ...Need) []Need {
	for _, need := range more {
		isSame := func(known Need) bool { return known.Action == need.Action && known.Collection.ID == need.Collection.ID }
		if !slices.ContainsFunc(needs, isSame) {
			needs = append(needs, need)
		}
	}
	return needs
}

// All is the ID of a rule about every collection of an app.
const All = "all"

// Rule is a grant or a revoke.
type Rule struct {
	App     string   `json:"app"`
	ID      string   `json:"id"`
	Path    string   `json:"path,omitempty"`
	Actions []Action `json:"actions"`
}

// Rights are the settings, narrowed by a connection's grants and by its environment.
type Rights struct {
	Apps    []string `json:"apps"`
	Write   []string `json:"write"`
	Grants  []Rule   `json:"grants"`
	Revokes []Rule   `json:"revokes,omitempty"`
	// SelfTest confines every change to what is called TestName.
	SelfTest bool `json:"self_test,omitempty"`
}

// TestName is the name of the calendar, list, folder and draft of `kairos selftest`.
const TestName = "Kairos Test"

// TestConnection is the name of its temporary connection.
const TestConnection = "selftest"

// Enabled reports whether the settings and the environment leave room for the action.
func (r Rights) Enabled(app string, action Action) bool {
	return slices.Contains(r.Apps, app) && (action == Read || slices.Contains(r.Write, app))
}

// Any reports whether the action is granted somewhere in the app.
func (r Rights) Any(app string, action Action) bool {
	return r.Enabled(app, action) && anyRule(r.Grants, app, action, func(Rule) bool { return true })
}

// May reports whether the action is allowed in the collection. A grant matches by id only
// and a revoke also by path, so a collection that returns under a new id never widens access.
func (r Rights) May(app string, action Action, in Collection) bool {
	if !r.Enabled(app, action) || r.Revoked(app, action, in) {
		return false
	}
	return anyRule(r.Grants, app, action, func(rule Rule) bool {
		return rule.ID == All || in.is(func(c Collection) bool { return c.ID == rule.ID })
	})
}

// Revoked reports whether a revoke covers the collection.
func (r Rights) Revoked(app string, action Action, in Collection) bool {
	return anyRule(r.Revokes, app, action, func(rule Rule) bool {
		return rule.ID == All || in.ID == "" || in.is(func(c Collection) bool {
			// The journal's older entries name no account but in their path.
			isBelow := rule.Path != "" && strings.HasPrefix(fold.Text(c.Path), strings.TrimSuffix(fold.Text(rule.Path), "/")+"/")
			return c.ID == rule.ID || fold.Text(c.Path) == fold.Text(rule.Path) || isBelow
		})
	})
}

// Sees reports whether the collection exists for this connection.
func (r Rights) Sees(app string, in Collection) bool { return r.May(app, Read, in) }

// SeesAll reports whether reading the app has no limit at all.
func (r Rights) SeesAll(app string) bool { return r.Sees(app, Collection{}) }

// SeesEach reports whether every collection that a change touches exists for this connection.
func (r Rights) SeesEach(app string, needs []Need) bool {
	return len(needs) > 0 && !slices.ContainsFunc(needs, func(n Need) bool { return !r.Sees(app, n.Collection) })
}

func (c Collection) is(match func(Collection) bool) bool {
	return match(c) || slices.ContainsFunc(c.Within, match)
}

func anyRule(rules []Rule, app string, action Action, match func(Rule) bool) bool {
	return slices.ContainsFunc(rules, func(rule Rule) bool {
		return rule.App == app && slices.Contains(rule.Actions, action) && match(rule)
	})
}
