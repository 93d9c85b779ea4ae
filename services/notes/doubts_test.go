package notes_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"kairos/shared/simtest"
)

func TestNotesThatFailsOrDiffers(t *testing.T) {
	mac, client := start(t, simtest.Setup{
		Switches: map[string]string{"notes.texts": "fail", "notes.launch": "refused", "notes.attach": "twice"},
		Files: world(`{"notes":{"iCloud/Work/b.md":{"locked":true}}}`,
			"Notes/a", "Flat\nthe lease", "Work/a", "Office\nits lease", "Work/b", "Safe\nlease code", "Work/c", "Van\non lease"),
	})
	lease := args{"query": "lease"}
	search := func(t *testing.T, broken string, arguments args) simtest.JSON {
		mac.Set("notes.broken", broken)
		mac.Kairos("restart", "notes")
		return client.For(t).Call("notes_search", arguments)
	}
	t.Run("a locked note fails its folder's texts", func(t *testing.T) {
		search(t, "none", lease).Want("total", 3, "incomplete", "")
	})
	t.Run("no event launches it", func(t *testing.T) {
		mac.Set("running.notes", "false")
		client.For(t).Call("notes_folders", nil).Want("folders.*.note_count", "1|3")
	})
	t.Run("one note's text fails", func(t *testing.T) {
		search(t, "Van", lease).Want("total", 2, "incomplete.*.what", "the text of 1 of the notes")
		client.For(t).Call("notes_search", args{"query": "van"}).Want("total", 1)
		client.For(t).Call("notes_search", args{"query": "lease", "folder": "Notes"}).Want("total", 1, "incomplete", "")
		mac.Set("notes.broken", "none")
		mac.Set("clock", "+1m")
		client.For(t).Call("notes_search", lease).Want("total", 3, "incomplete", "")
	})
	t.Run("one folder fails", func(t *testing.T) {
		search(t, "Work", lease).Want("total", 3, "incomplete.*.what", "which notes are in iCloud/Work")
		client.For(t).Call("notes_folders", nil).Want("folders.#", 2, "incomplete.#", 1)
		mac.Set("notes.broken", "none")
	})
	t.Run("a file is attached twice", func(t *testing.T) {
		mac.WriteFile(filepath.Join(mac.Home.Join("Kairos Files", "claude"), "plan.pdf"), "the plan")
		client.For(t).Call("notes_add_attachment", args{"id": mac.id("Flat"), "file": "plan.pdf"}).Want("name", "plan.pdf", "added", 2).Mentions("adjusted", "2 attachments")
	})
	t.Run("a folder of over 1,000 notes is read in halves", func(t *testing.T) {
		many := simtest.Files{}
		for i := range 1100 {
			many[fmt.Sprintf("notes/iCloud/Many/%d.md", i)] = fmt.Sprintf("Note %d\nreceipt", i)
		}
		mac.Add(many)
		mac.Set("clock", "+1m")
		cost := mac.Cost(func() { search(t, "none", args{"query": "receipt"}).Want("total", 1100, "incomplete", "") })
		if cost.AppleEvents > 100 {
			t.Errorf("it took %d Apple Events", cost.AppleEvents)
		}
	})
}
