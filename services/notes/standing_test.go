package notes_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestARowIsShownAsItsNoteStandsNow(t *testing.T) {
	notes := []string{"Work/pin", "Safe\nThe pin is 4711", "Work/pay", "Salary\nThe figure is 90", "Work/old", "Scrap\nAn otter"}
	for i := range 6000 {
		notes = append(notes, fmt.Sprintf("Notes/%d", i), fmt.Sprintf("Note %d\nplain", i))
	}
	mac, claude := start(t, simtest.Setup{SlowClock: true, Files: world("", notes...), Switches: map[string]string{"notes.locked-text": "readable"}})
	limited := mac.limitedTo("work", "Work")
	limited.Call("notes_list", nil).Want("total", 3)
	change := func(file, setting string) {
		mac.Add(world(fmt.Sprintf(`{"notes":{"iCloud/Work/%s.md":{%s}}}`, file, setting)))
		mac.Set("clock", "+30s")
	}
	t.Run("locked", func(t *testing.T) {
		change("pin", `"locked":true`)
		claude.For(t).Call("notes_search", args{"query": "safe"}).Want("notes.0.locked", true, "notes.0.snippet", "Safe")
		claude.For(t).Call("kairos_search", args{"query": "pin is"}).Want("total", 0)
	})
	t.Run("moved out of a connection's sight", func(t *testing.T) {
		change("pay", `"folder":"iCloud/Notes"`)
		limited.For(t).Call("notes_search", args{"query": "figure"}).Want("total", 0)
	})
	t.Run("trashed", func(t *testing.T) {
		change("old", `"folder":"iCloud/Recently Deleted"`)
		claude.For(t).Call("notes_search", args{"query": "otter"}).Want("total", 0)
	})
}

func TestARebuildLosesNothingThatKairosCanSee(t *testing.T) {
	mac, claude := start(t, simtest.Setup{
		Flags: []string{"--write", "all", "--confirm", "off"}, Files: world("", "Notes/b", "Long\n"+strings.Repeat("Many words here. ", 30)),
	})
	mac.Script(`const Notes = Application("Notes");
		Notes.folders.byName("Notes").notes.push(Notes.Note({body: '<div>Colours</div><div><font color="#FF0505">Urgent</font> and calm</div>'}))`)
	id := mac.id("Colours")
	edit := args{"id": id, "old": "calm", "new": "quiet"}
	t.Run("an edit is refused", func(t *testing.T) {
		claude.For(t).Fail(fault.Unsupported, "notes_edit", edit).Mentions("message", "colours").Mentions("fix", "lose_formatting")
	})
	t.Run("an append promises no undo", func(t *testing.T) {
		claude.For(t).Call("notes_append", args{"id": id, "markdown": "More"})
		claude.For(t).Call("kairos_activity", nil).Want("changes.0.can_undo", false)
	})
	t.Run("lose_formatting lets it through", func(t *testing.T) {
		edit["lose_formatting"] = true
		claude.For(t).Call("notes_edit", edit)
		mac.read(id).Mentions("markdown", "Urgent and quiet")
	})
	t.Run("a list's preview does not replace the text", func(t *testing.T) {
		listed := claude.For(t).Call("notes_list", nil).Get("notes").Where("title", "Long")
		replace := args{"id": listed.Text("id"), "markdown": listed.Text("preview") + "\nMore", "expected_modified": listed.Text("modified")}
		claude.For(t).Fail(fault.InvalidInput, "notes_replace", replace).Mentions("fix", "notes_read")
	})
}
