package notes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// limitedTo connects with every right in one folder, and none elsewhere.
func (b bench) limitedTo(name, folder string) *simtest.Client {
	b.Kairos("connection", "add", name)
	b.Kairos("connection", "grant", name, "notes", folder, "all")
	return b.Connect(name)
}

func TestHiddenNotesCannotBeSpeltOut(t *testing.T) {
	mac, _ := start(t, simtest.Setup{Files: world("", "Work/a", "Roadmap\nbeta", "Private/b", "Safe code 4719\nBehind the clock")})
	roadmap := mac.id("Roadmap")
	retitle := func(title string) args { return args{"id": roadmap, "old": "Roadmap", "new": title} }
	t.Run("previews do not depend on hidden titles", func(t *testing.T) {
		limited := mac.limitedTo("previews", "Work").For(t)
		modified := limited.Call("notes_read", args{"id": roadmap}).Text("modified_exact")
		for _, title := range []string{"Safe code 3", "Safe code 4", "Safe code 4719"} {
			limited.Call("notes_replace", args{"id": roadmap, "title": title, "markdown": "x", "expected_modified": modified}).Want("changed", false)
			limited.Call("notes_edit", retitle(title)).Want("changed", false)
		}
	})
	t.Run("after a hit, right and wrong guesses are answered alike", func(t *testing.T) {
		limited := mac.limitedTo("writes", "Work").For(t)
		hit := limited.TryDo("notes_edit", retitle("Safe code 4")).Want("error.code", fault.NotAllowed).Text("error.message")
		mac.Kairos("restart", "notes")
		for _, title := range []string{"Safe code 47", "Safe code 48"} {
			limited.TryDo("notes_edit", retitle(title)).Want("error.message", hit)
			made := limited.Call("notes_create", args{"title": title, "markdown": "- [ ] Behind", "folder": "Work"})
			limited.Fail(fault.NotAllowed, "notes_append", args{"id": made.Text("id"), "markdown": "x"}).Want("message", hit)
			limited.Call("notes_read", args{"id": made.Text("id")}).Want("checklists", "unknown").Mentions("incomplete.0.why", "its own choosing")
			limited.Undo(made)
		}
		limited.Undo(limited.Call("notes_append", args{"id": roadmap, "markdown": "The user's own titles stay usable"}))
	})
	t.Run("the ration comes back the next day", func(t *testing.T) {
		mac.Set("clock", "+25h")
		limited := mac.Connect("writes").For(t)
		limited.Undo(limited.Do("notes_edit", retitle("Outlook")))
	})
}

func TestAPromisedUndoWorks(t *testing.T) {
	texts := []string{
		"Milk", "- [ ] Tent\n- [x] Pegs", "[Map](https://example.com/m)", "## Part\n| a | b |\n|-|-|\n| 1 | 2 |", "`code` and **bold**",
		"> Said\n---", "1. Oak\n- leaf\n2. Ash", "```\nx\n```", "a\tb  c", "https://example.com/bare",
	}
	for name, setup := range map[string]simtest.Setup{
		"27": {}, "26": {MacOS: 26, Switches: map[string]string{"notes.move-touches": "true"}}, "15": {MacOS: 15},
		"27, hidden addresses": {Switches: map[string]string{"notes.links": "underline"}},
	} {
		t.Run(name, func(t *testing.T) {
			setup.Flags = []string{"--write", "all", "--confirm", "off"}
			setup.Files = world(`{"folders":{"iCloud/Family":{"shared":true}}}`,
				"Notes/a", "Ideas\nA boat", "Notes/b", "Gift ideas\nSocks", "Work/c", packing, "Work/d", "Plain\nText", "Family/e", "Party\nCake",
				"Home/f", "Photo\n![](a.png)", "/Gmail/Notes/g", "From mail\nText")
			mac, claude := start(t, setup)
			mac.WriteFile(mac.Home.Join("Kairos Files", "claude", "plan.pdf"), "the plan")
			random := rand.New(rand.NewPCG(uint64(setup.MacOS), 18))
			pick := func(from ...string) string { return from[random.IntN(len(from))] }
			ids := strings.Split(mac.Dump().Text("notes.notes.*.id"), "|")
			state := func() string {
				dump := mac.Dump()
				var kept []string
				for _, n := range dump.Items("notes.notes") {
					if n.Text("deleted") != "true" {
						kept = append(kept, n.Text("id")+n.Text("folder")+n.Text("text"))
					}
				}
				return strings.Join(kept, "\n") + strings.ReplaceAll(dump.Text("notes.folders"), "|iCloud/Recently Deleted", "")
			}
			undone := 0
			check := func(tool string, call args) {
				before := state()
				done := claude.TryDo(tool, call)
				if !done.Has("activity_id") {
					return
				}
				if claude.Call("kairos_activity", args{"limit": 1}).Text("changes.0.can_undo") != "true" {
					return
				}
				undo := claude.TryDo("kairos_undo", args{"id": done.Text("activity_id")})
				if after := state(); undo.Has("error") || after != before {
					t.Errorf("%s %v: %s\nbefore: %s\nafter: %s", tool, call, undo, before, after)
				}
				undone++
			}
			check("notes_append", args{"id": mac.id("Ideas"), "markdown": "A kite"})
			check("notes_append", args{"id": mac.id("Plain"), "markdown": texts[2]})
			for round := range 3 {
				id := pick(ids...)
				read := mac.read(id)
				text := pick(texts...)
				folder := pick("iCloud/Notes", "Work", "Home", "Family", "Gmail/Notes")
				check("notes_create", args{"title": pick("Ideas", "Camp"), "markdown": text, "folder": folder, "allow_shared": true})
				check("notes_replace", args{"id": id, "title": pick("Renamed", read.Text("title")), "markdown": text, "expected_modified": read.Text("modified_exact")})
				check("notes_edit", args{"id": mac.id("Packing"), "old": "- [x] Maps", "new": pick(texts...)})
				check("notes_append", args{"id": pick(ids...), "markdown": pick(texts...), "allow_shared": true})
				check("notes_move", args{"id": pick(ids...), "folder": folder, "allow_shared": true})
				check("notes_trash", args{"id": pick(ids...)})
				check("notes_manage", args{"action": "create_folder", "name": fmt.Sprint("New ", round), "folder": folder, "allow_shared": true})
				check("notes_manage", args{"action": "rename_folder", "name": fmt.Sprint("Other ", round), "folder": folder, "allow_shared": true})
			}
			check("notes_add_attachment", args{"id": mac.id("Plain"), "file": "plan.pdf"})
			check("notes_save_attachment", args{"id": mac.id("Photo"), "attachment": "a.png"})
			if undone < 5 {
				t.Errorf("only %d undos were promised", undone)
			}
		})
	}
}

func TestMarkdownAsModelsWriteIt(t *testing.T) {
	mac, claude := start(t, simtest.Setup{})
	for name, row := range map[string]struct{ markdown, want, downgraded string }{
		"Numbers": {"1. Oak\n- leaf\n2. Ash\n- bark\n3. Elm", "1. Oak\n    - leaf\n2. Ash\n    - bark\n3. Elm", ""},
		"Chinese": {"**注意：**明天交稿", "**注意**：明天交稿", ""},
		"Cell":    {"| a |\n| - |\n| x<br>y |", "| a |\n| --- |\n| x y |", "Line breaks within table cells, list items and headings became spaces."},
	} {
		t.Run(name, func(t *testing.T) {
			made := claude.For(t).Call("notes_create", args{"title": name, "markdown": row.markdown}).Want("downgraded", row.downgraded, "caution", "")
			mac.read(made.Text("id")).Want("markdown", "# "+name+"\n"+row.want)
		})
	}
	t.Run("a line past the limit is refused", func(t *testing.T) {
		claude.For(t).Fail(fault.InvalidInput, "notes_create", args{"title": "Dense", "markdown": strings.Repeat("[a](", 24_000)}).Mentions("message", "500")
	})
}

func TestWhatARestoreDisplacesIsNamed(t *testing.T) {
	mac, claude, _, tick := startPacking(t)
	// The shortcut is held, so the user types before Kairos reads the note back.
	mac.Set("shortcuts.fault", "pause-after")
	ended := make(chan simtest.JSON)
	go func() { ended <- claude.Try("notes_edit", tick) }()
	mac.Eventually("the new text is in", func() bool { return strings.Contains(mac.Dump().Text("notes.notes.*.text"), "✓\tTent") })
	mac.Add(world("", "Work/packing", "Packing\nTyped meanwhile"))
	mac.Set("shortcuts.fault", "none")
	failure := <-ended
	_, path, _ := strings.Cut(failure.Text("error.message"), "in its place is in ")
	path, _, _ = strings.Cut(path, ". ")
	if !strings.Contains(mac.ReadFile(path), "Typed meanwhile") {
		t.Errorf("the backup lacks what was typed: %s", failure)
	}
	claude.Call("kairos_activity", nil).Mentions("changes.0.reason", path)
}
