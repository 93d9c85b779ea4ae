package access_test

import (
	"slices"
	"testing"

	"kairos/shared/policy/access"
)

var (
	work     = access.Collection{ID: "w", Path: "iCloud/Work"}
	family   = access.Collection{ID: "f", Path: "iCloud/Família"}
	projects = access.Collection{ID: "p", Path: "iCloud/Work/Projects", Within: []access.Collection{work}}
	wholeApp = access.Collection{}
	all      = access.Collection{ID: access.All}
)

func rules(in access.Collection, actions ...access.Action) []access.Rule {
	return []access.Rule{{App: "notes", ID: in.ID, Path: in.Path, Actions: actions}}
}

func rights(grants, revokes []access.Rule) access.Rights {
	return access.Rights{Apps: []string{"notes", "mail"}, Write: []string{"notes", "mail"}, Grants: grants, Revokes: revokes}
}

func TestMay(t *testing.T) {
	const read, edit = access.Read, access.Edit
	everything := rules(all, access.Actions...)
	for _, c := range []struct {
		name   string
		rights access.Rights
		action access.Action
		in     access.Collection
		want   bool
	}{
		{"nothing without a grant", rights(nil, nil), read, work, false},
		{"a grant on all covers a collection", rights(everything, nil), edit, work, true},
		{"a grant on all covers the whole app", rights(everything, nil), edit, wholeApp, true},
		{"a grant covers its collection", rights(rules(work, read), nil), read, work, true},
		{"a grant covers no other action", rights(rules(work, read), nil), edit, work, false},
		{"a grant covers no other collection", rights(rules(work, read), nil), read, family, false},
		{"a grant on one collection does not cover the whole app", rights(rules(work, read), nil), read, wholeApp, false},
		{"a grant covers no other app", rights([]access.Rule{{App: "mail", ID: access.All, Actions: access.Actions}}, nil), read, work, false},
		{"a grant reaches a subfolder", rights(rules(work, read), nil), read, projects, true},
		{"a grant does not reach the folder around", rights(rules(projects, read), nil), read, work, false},
		{"a grant survives a rename", rights(rules(work, read), nil), read, access.Collection{ID: "w", Path: "iCloud/Job"}, true},
		{"a namesake gets no grant", rights(rules(work, read), nil), read, access.Collection{ID: "new", Path: work.Path}, false},
		{"a revoke beats a grant on all", rights(everything, rules(work, read)), read, work, false},
		{"a revoke leaves other collections", rights(everything, rules(work, read)), read, family, true},
		{"a revoke leaves other actions", rights(everything, rules(work, edit)), read, work, true},
		{"a revoke beats a grant on a subfolder", rights(rules(projects, read), rules(work, read)), read, projects, false},
		{"a revoke survives a rename", rights(everything, rules(work, read)), read, access.Collection{ID: "w", Path: "iCloud/Job"}, false},
		{"a revoke follows the path, in any spelling", rights(everything, rules(family, read)), read, access.Collection{ID: "new", Path: "icloud/FAMILIA"}, false},
		{"any revoke limits the whole app", rights(everything, rules(work, read)), read, wholeApp, false},
		{"an app that is off cannot be read", access.Rights{Write: []string{"notes"}, Grants: everything}, read, work, false},
		{"an app that is off cannot be changed", access.Rights{Write: []string{"notes"}, Grants: everything}, edit, work, false},
		{"a read-only app can be read", access.Rights{Apps: []string{"notes"}, Grants: everything}, read, work, true},
		{"a read-only app cannot be changed", access.Rights{Apps: []string{"notes"}, Grants: everything}, edit, work, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.rights.May("notes", c.action, c.in); got != c.want {
				t.Errorf("May %s in %q is %v", c.action, c.in.Path, got)
			}
		})
	}
}

func TestSeesEach(t *testing.T) {
	onlyWork := rights(rules(work, access.Read), nil)
	for _, c := range []struct {
		name  string
		needs []access.Need
		want  bool
	}{
		{"a move within what is visible", []access.Need{{Action: access.Delete, Collection: work}, {Action: access.Create, Collection: projects}}, true},
		{"a move with one hidden end", []access.Need{{Action: access.Delete, Collection: work}, {Action: access.Create, Collection: family}}, false},
		{"a change that names no collection", nil, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := onlyWork.SeesEach("notes", c.needs); got != c.want {
				t.Errorf("SeesEach is %v", got)
			}
		})
	}
}

func TestTheTableOfApps(t *testing.T) {
	for _, app := range access.Table {
		t.Run(app.Name, func(t *testing.T) {
			if app.Title == "" || len(app.Workers) == 0 || !slices.Contains(app.Actions, access.Read) {
				t.Errorf("%+v lacks a title, a worker or the action read", app)
			}
		})
	}
}
