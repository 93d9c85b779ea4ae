package notes_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// The user's own folder has a known name of the trash, and no shortcut can tell the two apart.
func TestATrashWithAnUnknownNameDestroysNothing(t *testing.T) {
	mac, claude := start(t, simtest.Setup{MacOS: 15, Files: world(`{"trash_name":"Nýlega eytt","folders":{"iCloud/Old":{"name":"Recently Deleted"}}}`,
		"Nýlega eytt/a", "Gone", "Work/b", "Roadmap", "Work/c", "Budget", "Work/d", "Agenda")})
	claude.Fail(fault.NotApplied, "notes_trash", args{"id": mac.id("Gone")}).Mentions("fix", "notes_trash_names")
	for title, container := range map[string]string{"Roadmap": "account", "Budget": "missing", "Agenda": "error"} {
		mac.Set("notes.trashed-container", container)
		claude.Call("notes_trash", args{"id": mac.id(title)}).Want("trashed.folder", "iCloud/Work")
		claude.Fail(fault.Conflict, "notes_trash", args{"id": mac.id(title)})
	}
	created := claude.Call("notes_create", args{"title": "Astray", "folder": "Nýlega eytt"})
	claude.TryDo("kairos_undo", args{"id": created.Text("activity_id")}).Want("error.code", fault.NotApplied)
	mac.Dump().Want("notes.notes.*.deleted", "true|true|true|true|true")

	settings := mac.ReadFile(mac.Home.Settings())
	mac.WriteFile(mac.Home.Settings(), strings.Replace(settings, "notes_trash_names = []", `notes_trash_names = ["nylega eytt"]`, 1))
	claude.Call("notes_list", nil).Want("total", 0)
	claude.Fail(fault.Conflict, "notes_trash", args{"id": mac.id("Gone")})
	restored := claude.Call("notes_move", args{"id": mac.id("Gone"), "folder": "Work"}).Want("deleted", false)
	claude.Undo(restored)
	mac.note("Gone").Want("deleted", true)
}
