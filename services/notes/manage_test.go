package notes_test

import (
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestManagingFolders(t *testing.T) {
	mac, client := start(t, simtest.Setup{Files: world(`{"folders":{"iCloud/Family":{"shared":true}}}`,
		"Notes/a", "Ferry\nto Oslo", "Work/Plans/b", "Roadmap", "Family/c", "Party", "/Gmail/Notes/d", "From mail")})
	create := func(name, in string) args { return args{"action": "create_folder", "name": name, "folder": in} }
	rename := func(folder, name string) args { return args{"action": "rename_folder", "name": name, "folder": folder} }
	client.Call("notes_list", nil)
	t.Run("a note is put in a new folder, and all is undone", func(t *testing.T) {
		claude := client.For(t)
		before := mac.Dump().Text("notes")
		made := claude.Call("notes_manage", args{"action": "create_folder", "name": "Trips"}).Want("path", "iCloud/Trips", "changed", true)
		moved := claude.Call("notes_move", args{"id": mac.id("Ferry"), "folder": "Trips"})
		claude.Call("notes_search", args{"query": "oslo", "folder": "Trips"}).Want("total", 1)
		claude.Fail(fault.Conflict, "kairos_undo", args{"id": made.Text("activity_id")}).Mentions("message", "empty")
		claude.Undo(moved)
		claude.Undo(made)
		mac.Dump().Want("notes", before)
		claude.Fail(fault.NotFound, "notes_list", args{"folder": "Trips"})
	})
	t.Run("a rename shows at once, and is undone", func(t *testing.T) {
		claude := client.For(t)
		renamed := claude.Call("notes_manage", rename("Work", "Büro")).Want("path", "iCloud/Büro")
		claude.Call("notes_search", args{"query": "roadmap"}).Want("notes.0.folder", "iCloud/Büro/Plans")
		claude.Call("notes_manage", rename("Büro", "Büro")).Want("changed", false)
		claude.Undo(renamed)
		mac.note("Roadmap").Want("folder", "iCloud/Work/Plans")
	})
	t.Run("refusals", func(t *testing.T) {
		claude := client.For(t)
		claude.Fail(fault.Conflict, "notes_manage", create("plans", "Work"))
		claude.Fail(fault.InvalidInput, "notes_manage", create("Recently Deleted", "iCloud"))
		claude.Fail(fault.InvalidInput, "notes_manage", args{"action": "rename_folder", "name": "A"})
		claude.Fail(fault.NotAllowed, "notes_manage", rename("iCloud/Notes", "Mine"))
		claude.Fail(fault.NotAllowed, "notes_manage", create("Gifts", "Family")).Mentions("fix", "allow_shared")
	})
	t.Run("a connection creates only where it may", func(t *testing.T) {
		limited := mac.limitedTo("work", "Work").For(t)
		limited.Undo(limited.Call("notes_manage", create("Drafts", "Work")).Want("path", "iCloud/Work/Drafts"))
		limited.Fail(fault.NotFound, "notes_manage", create("Drafts", "iCloud"))
		limited.Fail(fault.InvalidInput, "notes_manage", args{"action": "create_folder", "name": "Drafts"})
		limited.Fail(fault.NotFound, "notes_manage", rename("Family", "Mine"))
	})
	t.Run("interrupted changes are settled", func(t *testing.T) {
		claude := client.For(t)
		mac.Set("fault.notes", "ignore")
		claude.Fail(fault.NotApplied, "notes_manage", create("Late", "Work"))
		late := create("Late", "Work")
		late["key"] = "k"
		mac.Set("fault.notes", "land-late")
		mac.awaitStatus(claude.Fail(fault.OutcomeUnknown, "notes_manage", late), "done")
		claude.Call("notes_manage", late).Want("repeated", true, "path", "iCloud/Work/Late")
		mac.Set("fault.notes", "die-before")
		mac.awaitStatus(claude.Fail(fault.OutcomeUnknown, "notes_manage", rename("Late", "Later")), "failed")
	})
}

func TestAPathMakesItsParentsToo(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Files: world("", "Work/a", "Plan\nA")})
	before := mac.Dump().Text("notes.folders")
	for name, path := range map[string]string{"Tax/2026/Q1": "iCloud/Tax/2026/Q1", "work / Old": "iCloud/Work/Old", "iCloud/Trips": "iCloud/Trips"} {
		t.Run(name, func(t *testing.T) {
			claude.For(t).Undo(claude.For(t).Do("notes_manage", args{"action": "create_folder", "name": name}).Want("path", path))
			if after := mac.Dump().Text("notes.folders"); after != before {
				t.Errorf("the undo left %s", after)
			}
		})
	}
}

func TestAGrantCanNameAnAccount(t *testing.T) {
	mac, _ := start(t, simtest.Setup{Files: world("", "Work/a", "Plan\nA", "Work/Deep/b", "Memo\nB", "/Gmail/Notes/c", "From mail\nC")})
	limited := mac.limitedTo("icloud", "iCloud")
	limited.Call("notes_list", nil).Want("total", 2)
	limited.Do("notes_manage", args{"action": "create_folder", "name": "New"})
	limited.Call("notes_create", args{"title": "Later", "folder": "New"})
	mac.Kairos("connection", "revoke", "claude", "notes", "iCloud", "all")
	mac.claude.Call("notes_list", nil).Want("notes.*.title", "From mail")
	mac.claude.Call("kairos_activity", nil).Want("changes.#", 0)
}
