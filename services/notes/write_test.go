package notes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/services/notes/shortcuts"
	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestWritesAreNativeAndUndoneInReverse(t *testing.T) {
	for name, macOS := range map[string]int{"26": 26, "27": 27} {
		t.Run(name, func(t *testing.T) {
			mac, claude := start(t, simtest.Setup{MacOS: macOS, Files: world("", "Home/Notes/other", "Other")})
			if macOS == 26 {
				mac.Set("notes.move-touches", "true")
				mac.Set("notes.find", "substring")
			}
			created := claude.Call("notes_create", args{"title": "Camp *1*", "markdown": "Milk\nEggs\n## Gear\n- [ ] Tent", "folder": "Home/Notes"}).
				Want("title", "Camp *1*", "folder", "iCloud/Home/Notes", "downgraded", "")
			id := created.Text("id")
			mac.note("Camp *1*").Mentions("styles", "|body|body|heading|open")
			appended := claude.Call("notes_append", args{"id": id, "markdown": "- [x] Stove"})

			tick := args{"id": id, "old": "- [ ] Tent", "new": "- [x] Tent"}
			preview := claude.Call("notes_edit", tick).Want("changes.*.field", "line 5", "changes.0.to", "- [x] Tent").Mentions("warnings", "highlights")
			edited := claude.Call("notes_edit", simtest.Confirmed(tick, preview))
			const before = "# Camp \\*1\\*\nMilk\nEggs\n## Gear\n- [ ] Tent\n- [x] Stove"
			if backup := edited.Text("backup"); mac.ReadFile(backup) != before+"\n" || !strings.Contains(mac.ReadFile(strings.TrimSuffix(backup, "md")+"html"), "<li>Tent</li>") {
				t.Error("the backup is not the note as it was")
			}
			read := mac.read(id).Want("markdown", strings.Replace(before, "[ ]", "[x]", 1))

			claude.Fail(fault.Conflict, "notes_replace", args{"id": id, "markdown": "x", "expected_modified": created.Text("modified_exact")})
			replaced := claude.Do("notes_replace", args{"id": id, "title": "Hotel", "markdown": "| a | b |\n|-|-|\n| 1 | 2 |", "expected_modified": read.Text("modified")})
			mac.note("Hotel").Want("styles", "title|table")
			moved := claude.Call("notes_move", args{"id": id, "folder": "iCloud/Notes"}).Want("from", "iCloud/Home/Notes", "folder", "iCloud/Notes")
			trashed := claude.Call("notes_trash", args{"id": id}).Want("trashed.deleted", true, "recoverable_days", 30)
			claude.Fail(fault.Conflict, "notes_trash", args{"id": id})

			for _, done := range []simtest.JSON{trashed, moved, replaced, edited} {
				claude.Undo(done)
			}
			mac.read(id).Want("markdown", before, "folder", "iCloud/Home/Notes")
			claude.Undo(appended)
			mac.read(id).Want("markdown", strings.TrimSuffix(before, "\n- [x] Stove"))
			claude.Undo(created)
			mac.note("Camp *1*").Want("deleted", true)

			linked := claude.Call("notes_append", args{"id": mac.id("Other"), "markdown": "[Map](https://example.com/m)"})
			mac.read(mac.id("Other")).Mentions("markdown", "(https://example.com/m)")
			if linked.Has("downgraded") != (macOS == 26) {
				t.Errorf("downgraded: %s", linked)
			}
		})
	}
}

func TestTheRightNoteIsWrittenOrNone(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Switches: map[string]string{"shortcuts.if": "ignores-case"}, Files: world("",
		"Notes/a", "Trip\n- [x] Ferry to Oslo\n- [ ] Hut", "Notes/b", "Trip 2026\nTrain", "Notes/c", "Twin\nSame", "Notes/d", "twin\nSame", "Recently Deleted/e", "Trip 2026\nTrain")})
	long := claude.Call("notes_create", args{"title": strings.Repeat("長", 70) + " v1. second draft of it", "markdown": "Old"})
	claude.Do("notes_edit", args{"id": long.Text("id"), "old": "Old", "new": ""})
	linked := claude.Call("notes_create", args{"title": "Soup", "markdown": "[Soup](https://example.com/s)"})
	mac.read(linked.Text("id")).Want("markdown", "# Soup\n[Soup](https://example.com/s)")

	claude.Call("notes_append", args{"id": mac.id("Trip"), "markdown": "Skis"})
	claude.Call("notes_append", args{"id": mac.id("Trip 2026"), "markdown": "Boots"})
	mac.read(mac.id("Trip")).Want("markdown", "# Trip\n- [x] Ferry to Oslo\n- [ ] Hut\nSkis")
	claude.Fail(fault.Conflict, "notes_append", args{"id": mac.id("Twin"), "markdown": "x"}).Mentions("message", "another note")
	claude.Fail(fault.Conflict, "notes_edit", args{"id": mac.id("Trip"), "old": "Skis", "new": "Sled"}).Mentions("message", "title alone")
	claude.Fail(fault.Conflict, "notes_edit", args{"id": mac.id("Trip 2026"), "old": "Trip 2026", "new": "Twin"})

	// Find does not see a note that a script has just made, only its namesake.
	fresh := mac.Script(`const app = Application("Notes"); app.make({new: "note", withProperties: {body: "<div>Trip 2026</div><div>By bicycle</div>"}}).id()`)
	claude.Call("notes_append", args{"id": strings.TrimSpace(fresh), "markdown": "Pump"})
	mac.read(strings.TrimSpace(fresh)).Want("markdown", "Trip 2026\nBy bicycle\nPump")
	mac.note("Trip 2026").Want("text", "Trip 2026\nTrain\nBoots")
}

func TestRefusalsComeBeforeAnyWrite(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Files: world(`{"folders":{"iCloud/Family":{"shared":true}},"notes":{"iCloud/Notes/diary.md":{"locked":true}}}`,
		"Notes/photo", "Camping\n- [x] Tent\n- [x] Pegs\n- [x] Maps\n![](tent.jpg)", "Notes/packing", packing, "Notes/diary", "Diary\nx", "Family/party", "Party\nx",
		"Notes/links", "Links\nx [site](https://example.com/a)", "Notes/plain", "Plain\nx", "/Gmail/Notes/mail", "From mail\nx")})
	edit := func(title string) args {
		return args{"id": mac.id(title), "old": title, "new": title + "!", "allow_shared": true}
	}
	before := mac.Dump().Text("notes")

	claude.Fail(fault.Unsupported, "notes_edit", edit("Camping")).Mentions("message", "attachments")
	claude.Fail(fault.Unsupported, "notes_edit", edit("Party")).Mentions("message", "shared")
	claude.Fail(fault.Unsupported, "notes_edit", edit("From mail")).Mentions("message", "iCloud")
	claude.Fail(fault.NotAllowed, "notes_edit", edit("Diary"))
	claude.Fail(fault.NotFound, "notes_edit", args{"id": mac.id("Plain"), "old": "y", "new": "z"})
	claude.Fail(fault.Ambiguous, "notes_edit", args{"id": mac.id("Packing"), "old": "[x]", "new": "[ ]"})
	claude.Fail(fault.NotAllowed, "notes_append", args{"id": mac.id("Party"), "markdown": "x"}).Mentions("fix", "allow_shared")
	claude.Fail(fault.NotAllowed, "notes_create", args{"title": "x", "folder": "Family"})
	claude.Fail(fault.NotAllowed, "notes_move", args{"id": mac.id("Plain"), "folder": "Family"})
	claude.Fail(fault.Unsupported, "notes_move", args{"id": mac.id("Plain"), "folder": "Gmail/Notes"})
	claude.Fail(fault.NotAllowed, "notes_trash", args{"id": mac.id("From mail")})
	claude.Fail(fault.InvalidInput, "notes_append", args{"id": mac.id("Plain"), "markdown": " \n"})
	claude.Call("notes_append", args{"id": mac.id("Party"), "markdown": "x", "allow_shared": true}).Want("changed", false, "from_others", true)

	mac.Set("notes.links", "underline")
	claude.Fail(fault.Unsupported, "notes_edit", edit("Links")).Mentions("message", "address")
	plain := edit("Plain")
	confirmed := simtest.Confirmed(plain, claude.Call("notes_edit", plain))
	mac.Set("notes.attachments", "fail")
	claude.Fail(fault.Unavailable, "notes_edit", confirmed).Mentions("message", "attachments")
	mac.Set("notes.attachments", "listed")
	mac.Set("shortcuts.consent", "denied")
	claude.Fail(fault.PermissionNeeded, "notes_edit", edit("Packing")).Mentions("message", "ticks")
	claude.TryDo("notes_edit", plain).Want("error.code", fault.PermissionNeeded)
	mac.Dump().Want("notes", before)

	mac.Set("shortcuts.consent", "granted")
	claude.Call("notes_append", args{"id": mac.id("Camping"), "markdown": "Stove"})
	mac.note("Camping").Want("styles", "first line|ticked|ticked|ticked|attachment|body", "attachments", "tent.jpg")

	// A private note must not pass through a folder that others see.
	mac.Add(world(`{"folders":{"iCloud/Notes":{"shared":true}}}`, "Work/budget", "Budget"))
	claude.Call("notes_create", args{"title": "Pay", "folder": "Work"}).Mentions("downgraded", "shared")
	claude.Fail(fault.NotAllowed, "notes_trash", args{"id": mac.id("Budget")}).Mentions("message", "prove")
}

func TestWithoutShortcutsAScriptWritesAndSaysSo(t *testing.T) {
	mac, claude := start(t, simtest.Setup{MacOS: 15, Files: world("", "Notes/packing", packing, "Notes/plain", "Plain\na&lt;  b \\&amp; **c**", "/Gmail/Notes/mail", "From mail\n* one")})
	created := claude.Call("notes_create", args{"title": "Camp", "markdown": "Milk\nEggs  & <b>\n- [ ] Tent\n    1. Pegs"}).Mentions("downgraded", "became bullets", "macOS 26")
	id := created.Text("id")
	appended := claude.Call("notes_append", args{"id": id, "markdown": "Stove"}).Want("changed", true)
	mac.read(id).Want("markdown", "# Camp\nMilk\nEggs  & \\<b>\n* ☐ Tent\n    1. Pegs\nStove")
	claude.Undo(appended)
	claude.Undo(created)

	claude.Fail(fault.Unsupported, "notes_append", args{"id": mac.id("Packing"), "markdown": "Stove"}).Mentions("message", "ticks")
	claude.Fail(fault.Unsupported, "notes_edit", args{"id": mac.id("Plain"), "old": "c", "new": "d"})
	claude.Call("notes_append", args{"id": mac.id("From mail"), "markdown": "two"}).Want("changed", true)
	more := args{"id": mac.id("Plain"), "markdown": "More"}
	claude.Call("notes_append", simtest.Confirmed(more, claude.Call("notes_append", more).Mentions("warnings", "highlights")))
	mac.read(mac.id("Plain")).Want("markdown", "# Plain\na<  b \\&amp; **c**\nMore")
}

func TestAttachmentsStayInTheirFolder(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Switches: map[string]string{"notes.duplicates": "true"}, Files: world(`{"notes":{"iCloud/Notes/a.md":{"attachments":[
		{"name":"../../.zshrc","content":"hostile"},{"name":"Example","url":"https://example.com"}]}}}`, "Notes/a", "Flat\n| a |\n| - |\n| 1 |")})
	id := mac.id("Flat")
	folder := mac.Home.Join("Kairos Files", "claude")
	mac.read(id).Want("attachments.*.name", "../../.zshrc|Example")
	for _, name := range []string{"zshrc", "zshrc 2"} {
		claude.Call("notes_save_attachment", args{"id": id, "attachment": "../../.zshrc"}).Want("path", filepath.Join(folder, name))
	}
	claude.Fail(fault.Unsupported, "notes_save_attachment", args{"id": id, "attachment": "Example"})
	claude.Call("notes_read", args{"id": id, "attachment": "../../.zshrc", "max_chars": 4}).Want("text", "host", "has_more", true, "from_others", true)

	mac.WriteFile(filepath.Join(folder, "plan.pdf"), "the plan")
	if err := os.Symlink(mac.Home.Settings(), filepath.Join(folder, "link")); err != nil {
		t.Fatal(err)
	}
	for _, outside := range []string{"link", mac.Home.Settings(), "../terminal/x"} {
		claude.Fail(fault.NotAllowed, "notes_add_attachment", args{"id": id, "file": outside})
	}
	claude.Call("notes_append", args{"id": id, "markdown": "The plan:"})
	added := claude.Call("notes_add_attachment", args{"id": id, "file": "plan.pdf"}).Want("name", "plan.pdf")
	if saved := claude.Call("notes_save_attachment", args{"id": id, "attachment": added.Text("id")}); mac.ReadFile(saved.Text("path")) != "the plan" {
		t.Error("the file came back changed")
	}
}

func TestTheInstallerAndHealthNoticeTheShortcuts(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Switches: map[string]string{"shortcuts.sign": "flaky", "shortcuts.import": "ignore"}})
	check := func() simtest.JSON {
		return claude.Call("kairos_health", nil).Get("checks").Where("check", "shortcuts")
	}
	install := func() string { return mac.Kairos("install", "--yes") }
	check().Want("status", "warning").Mentions("detail", shortcuts.Names...)
	claude.Call("notes_create", args{"title": "Camp", "markdown": "- [ ] Tent"}).Mentions("downgraded", "not set up")

	mac.Set("shortcuts.sign", "works")
	mac.Set("shortcuts.import", "add")
	if first, second := install(), install(); !strings.Contains(first, "once for each of these") || strings.Contains(second, "once for each of these") {
		t.Errorf("first:\n%s\nsecond:\n%s", first, second)
	}
	mac.Dump().Want("shortcuts", strings.Join(shortcuts.Names, "|"))
	check().Want("status", "ok", "detail", "All three are there.")

	mac.WriteFile(mac.Home.Data("shortcuts", shortcuts.Append+".macos"), "26")
	check().Mentions("detail", "another version", shortcuts.Append)
	mac.Add(world(`{"add_shortcuts":["` + shortcuts.Read + `"]}`))
	check().Mentions("detail", "more than once", shortcuts.Read)
	if out := install(); !strings.Contains(out, "Delete every copy") || !strings.Contains(out, "made for another macOS") {
		t.Error(out)
	}
}
