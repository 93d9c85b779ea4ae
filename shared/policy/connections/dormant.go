package connections

import (
	"os"
	"slices"

	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
)

// A grant of all actions also stores those that an app has no tools for. Such grants are dormant,
// and must not wake when the app becomes writable: they are dropped when writing to it is first
// switched on, and count for nothing until then.

// droppedMark is the file that says that this has been done. connections.json cannot say it, as
// the first release refuses a field that it does not know.
func droppedMark(home paths.Home, app string) string { return home.Data("writable-" + app) }

// WithDormantGrants picks, of the apps that may be changed, those whose dormant grants are still stored.
func WithDormantGrants(home paths.Home, write []string) (apps []string) {
	for _, app := range write {
		if !access.AppNamed(app).WritableLater {
			continue
		}
		if _, err := os.Stat(droppedMark(home, app)); err != nil {
			apps = append(apps, app)
		}
	}
	return apps
}

// KeepsDormantGrants holds for the connections that are meant to have every right.
func (c Connection) KeepsDormantGrants() bool {
	return c.Name == Claude || c.Name == Terminal || c.SelfTest
}

// HoldingDormantGrants names the connections that DropDormantGrants would change.
func (f *File) HoldingDormantGrants(app string) (names []string) {
	writes := func(rule access.Rule) bool {
		return rule.App == app && slices.ContainsFunc(rule.Actions, func(a access.Action) bool { return a != access.Read })
	}
	for _, c := range f.Connections {
		if !c.KeepsDormantGrants() && slices.ContainsFunc(c.Grants, writes) {
			names = append(names, c.Name)
		}
	}
	return names
}

// DropDormantGrants leaves the connections only their grants to read the app. Later grants count.
func DropDormantGrants(home paths.Home, app string) error {
	err := Update(home, func(file *File) error {
		for i, c := range file.Connections {
			if !c.KeepsDormantGrants() {
				file.Connections[i].Grants = withoutWriting(c.Grants, app)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return os.WriteFile(droppedMark(home, app), nil, 0o600)
}

func withoutWriting(grants []access.Rule, app string) []access.Rule {
	writing := access.Rule{App: app, Actions: []access.Action{access.Create, access.Edit, access.Complete, access.Delete}}
	return without(slices.Clone(grants), writing, func(access.Rule) bool { return true })
}
