package connections

import (
	"os"
	"slices"

	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
)

// Format1Marks are files beside a format 1 file, by app. Without its mark, a grant to change that
// app dates from when Kairos could only read it, and never counted.
func Format1Marks(home paths.Home) map[string]string {
	return map[string]string{"contacts": home.Data("writable-contacts"), "music": home.Data("writable-music")}
}

// toFormat2 drops the grants that never counted. Those connections that are meant to have every right keep them.
func (f *File) toFormat2(home paths.Home) {
	for app, mark := range Format1Marks(home) {
		if _, err := os.Stat(mark); err == nil {
			continue
		}
		writing := access.Rule{App: app, ID: access.All, Actions: []access.Action{access.Create, access.Edit, access.Complete, access.Delete}}
		for i, c := range f.Connections {
			held := access.Rights{Apps: access.Apps, Write: access.Apps, Grants: c.Grants}
			if c.HasEveryRight() || !slices.ContainsFunc(writing.Actions, func(a access.Action) bool { return held.Any(app, a) }) {
				continue
			}
			f.Connections[i].Revoke(writing)
			f.Narrowed = append(f.Narrowed, c.Name+" ("+access.Title(app)+")")
		}
	}
	slices.Sort(f.Narrowed)
}
