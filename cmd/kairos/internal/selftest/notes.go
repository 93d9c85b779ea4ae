package selftest

import (
	"fmt"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/worker/probe"
)

func (t *test) notes() {
	t.check("whether an event launches it, and its price", func() string { return t.observe("app", "") })
	t.check("which notes a folder lists", func() string { return t.observe("nesting", "") })
	t.check("whether a column of texts can fail", func() string { return t.observe("texts", "") })
	var folder string
	ready := t.setUp("find or create the folder “"+testName+"”", func() string {
		folder = t.testFolderID()
		if folder == "" {
			// Not noted for undo: deleting a folder by script could destroy notes.
			if _, err := t.try("notes_create_test_folder", `{}`); err != nil {
				panic(stopFor("creating it", err))
			}
			folder = t.testFolderID()
		}
		want("whether the folder exists", folder != "", true)
		t.report.leave("Notes: the folder “" + testName + "”, and its notes in Recently Deleted")
		return ""
	})
	if !ready {
		t.skip("the checks in “"+testName+"”", "It could not be made.")
		return
	}
	create := func(title, markdown string) result.NoteRead {
		return t.readNote(t.createNote(folder, testName+" "+title, markdown))
	}
	holds := func(note result.NoteRead, parts ...string) {
		for _, part := range parts {
			want(fmt.Sprintf("whether the note holds %q", part), strings.Contains(*note.Markdown, part), true)
		}
	}
	t.check("how a note and a trashed one are described", func() string { return t.probeNote(folder) })
	// The shortcuts count as working until a check shows otherwise, so that its failure skips no others.
	hasShortcuts := true
	needShortcuts := func() {
		if !hasShortcuts {
			panic(stop{Skipped, "This needs the shortcuts."})
		}
	}
	t.check("Markdown becomes headings, checklists and tables", func() string {
		note := create("structure", "## Part\n\n- [x] Tent\n- [ ] Stove\n\n| A | B |\n| --- | --- |\n| 1 | 2 |")
		holds(note, "Part", "Tent", "Stove")
		hasShortcuts = strings.Contains(*note.Markdown, "- [x] Tent")
		if !hasShortcuts {
			return "Written without the shortcuts, so checklists became bullets."
		}
		holds(note, "## Part", "- [ ] Stove", "| 1 | 2 |")
		return ""
	})
	t.check("a title with accents and punctuation is found for an append", func() string {
		if !hasShortcuts {
			t.needAttachments()
		}
		note := create("Café & Co., 2", "One; a&b <c>")
		t.call("notes_append", `{"id":%q,"markdown":"Two"}`, note.ID)
		holds(t.readNote(note.ID), "One;", "Two")
		want("the number of search hits", len(as[result.NoteList](t.call("notes_search", `{"folder":%q,"query":"cafe two"}`, folder)).Notes), 1)
		return ""
	})
	t.check("a checklist item is ticked by a rewrite", func() string {
		needShortcuts()
		t.needAttachments()
		note := create("ticks", "- [ ] Tent")
		t.call("notes_edit", `{"id":%q,"old":"[ ] Tent","new":"[x] Tent"}`, note.ID)
		holds(t.readNote(note.ID), "- [x] Tent")
		return ""
	})
	t.check("how loosely Shortcuts finds a note", func() string {
		needShortcuts()
		return t.probeFind(folder)
	})
	t.check("how often a file is attached", func() string { return t.probeAttach(folder) })
	t.check("whether a title is read as Markdown, and how long it can be", func() string {
		title := create("*starred* "+strings.Repeat("long ", 30)+"end", "Text").Title
		return fmt.Sprintf("Stars kept: %v. Characters kept: %d of 175.", strings.Contains(title, "*starred*"), len([]rune(title)))
	})
	t.check("a shortcut takes 100 KB of input", func() string {
		t.createNote(folder, testName+" size", strings.Repeat(strings.Repeat("word ", 199)+"word\n", 100)+"finis")
		want("the number of notes with the last word", len(as[result.NoteList](t.call("notes_search", `{"folder":%q,"query":"finis"}`, folder)).Notes), 1)
		return ""
	})
	t.check("a folder is created, renamed and removed", func() string {
		keep := len(t.made)
		inner := as[result.FolderChanged](t.call("notes_manage", `{"action":"create_folder","folder":%q,"name":%q}`, folder, testName))
		renamed := as[result.FolderChanged](t.call("notes_manage", `{"action":"rename_folder","folder":%q,"name":"Café"}`, inner.ID))
		want("the new name", renamed.Name, "Café")
		t.takeBack(keep)
		isInner := func(f result.Folder) bool { return f.ID == inner.ID }
		want("whether it is still listed", slices.ContainsFunc(as[result.Folders](t.call("notes_folders", `{}`)).Folders, isInner), false)
		return ""
	})
	t.check("a word in a table is found", func() string {
		t.createNote(folder, testName+" table", "| Room |\n| --- |\n| Cellar |")
		want("the number of search hits", len(as[result.NoteList](t.call("notes_search", `{"folder":%q,"query":"cellar"}`, folder)).Notes), 1)
		return ""
	})
	t.shows("a note", func() string { return t.createNote(folder, testName+" shown", "Text") })
	t.skip("moves, locked notes and notes of mail accounts", "They would touch your own folders and notes.")
}

// testFolderID is empty if the test's folder does not exist.
func (t *test) testFolderID() string {
	for _, folder := range as[result.Folders](t.call("notes_folders", `{}`)).Folders {
		if folder.Name == testName {
			return folder.ID
		}
	}
	return ""
}

func (t *test) createNote(folder, title, markdown string) (id string) {
	return as[result.NoteDetails](t.call("notes_create", `{"folder":%q,"title":%q,"markdown":%q}`, folder, title, markdown)).ID
}

func (t *test) readNote(id string) result.NoteRead {
	return as[result.NoteRead](t.call("notes_read", `{"id":%q,"max_chars":100000}`, id))
}

// probeNote looks at a new note, and at it again once its undo has moved it twice, into the trash.
func (t *test) probeNote(folder string) string {
	keep := len(t.made)
	id := t.createNote(folder, testName+" probe", "[Here](https://example.com/x)")
	before := t.probe("note", id)
	t.takeBack(keep)
	after := t.probe("trashed", id)
	after.Switches["notes.move-touches"] = fmt.Sprint(after.Modified != before.Modified)
	return t.report.Behaviour.note(t.app, before) + ", " + t.report.Behaviour.note(t.app, after)
}

func (t *test) probeFind(folder string) string {
	t.readNote(t.createNote(folder, probe.FindTitle, "- [ ] Found"))
	seen, err := command(t, probe.OpFind, wire.Nothing{})
	if err != nil {
		panic(stopFor("the shortcut", err))
	}
	return t.report.Behaviour.note(t.app, seen)
}

func (t *test) probeAttach(folder string) string {
	t.needAttachments()
	defer t.putFile()()
	id := t.createNote(folder, testName+" file", "Text")
	times := "once"
	if as[result.AttachmentAdded](t.call("notes_add_attachment", `{"id":%q,"file":%q}`, id, testFile)).Added > 1 {
		times = "twice"
	}
	return t.report.Behaviour.note(t.app, probe.Seen{Switches: map[string]string{"notes.attach": times}})
}

func (t *test) needAttachments() {
	if t.found("notes.attachments", "fail") {
		panic(stop{Skipped, "Notes does not list attachments, so Kairos refuses this."})
	}
}
