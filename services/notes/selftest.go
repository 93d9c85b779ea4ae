package notes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kairos/services/notes/shortcuts"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/worker/probe"
)

const noShortcut = "It needs Notes to answer, and the shortcuts, on macOS 26 or later."

// SelfTest is what `kairos selftest` tries in this app.
var SelfTest = probe.Suite{Run: selfTest, Discard: "notes_trash", Doubts: map[string]string{
	"notes.attach":            "It needs Notes to list attachments.",
	"notes.attachments":       probe.Unanswered,
	"notes.duplicates":        probe.Unanswered,
	"notes.find":              noShortcut,
	"notes.launch":            "It shows only if Notes is closed when the test starts.",
	"notes.links":             noShortcut,
	"notes.locked-text":       "Kairos does not ask for a locked note's text.",
	"notes.move-touches":      probe.Unanswered,
	"notes.nesting":           "It needs a folder within a folder, with a note in it.",
	"notes.plaintext":         probe.Unanswered,
	"notes.texts":             "It needs a folder with a locked note, or with over 1,000 notes.",
	"notes.trashed-container": probe.Unanswered,
	"shortcuts.if":            noShortcut,
}}

func selfTest(t *probe.Test) {
	t.Check("whether an event launches it, and its price", func() string { return t.Observe("app", "") })
	t.Check("which notes a folder lists", func() string { return t.Observe("nesting", "") })
	t.Check("whether a column of texts can fail", func() string { return t.Observe("texts", "") })
	var folder string
	ready := t.SetUp("find or create the folder “"+access.TestName+"”", func() string {
		folder = testFolderID(t)
		if folder == "" {
			// Not noted for undo: deleting a folder by script could destroy notes.
			_, err := t.Try("notes_create_test_folder", `{}`)
			probe.Must("creating it", err)
			folder = testFolderID(t)
		}
		probe.Want("whether the folder exists", folder != "", true)
		t.Leave("Notes: the folder “" + access.TestName + "”, and its notes in Recently Deleted")
		return ""
	})
	if !ready {
		t.Skip("the checks in “"+access.TestName+"”", "It could not be made.")
		return
	}
	create := func(title, markdown string) result.NoteRead {
		return readTestNote(t, createTestNote(t, folder, access.TestName+" "+title, markdown))
	}
	holds := func(note result.NoteRead, parts ...string) {
		for _, part := range parts {
			probe.Want(fmt.Sprintf("whether the note holds %q", part), strings.Contains(*note.Markdown, part), true)
		}
	}
	t.Check("how a note and a trashed one are described", func() string { return probeNote(t, folder) })
	// The shortcuts count as working until a check shows otherwise, so that its failure skips no others.
	hasShortcuts := true
	needShortcuts := func() {
		if !hasShortcuts {
			probe.Stop(probe.Skipped, "This needs the shortcuts.")
		}
	}
	t.Check("Markdown becomes headings, checklists and tables", func() string {
		note := create("structure", "## Part\n\n- [x] Tent\n- [ ] Stove\n\n| A | B |\n| --- | --- |\n| 1 | 2 |")
		holds(note, "Part", "Tent", "Stove")
		hasShortcuts = strings.Contains(*note.Markdown, "- [x] Tent")
		if !hasShortcuts {
			return "Written without the shortcuts, so checklists became bullets."
		}
		holds(note, "## Part", "- [ ] Stove", "| 1 | 2 |")
		return ""
	})
	t.Check("a title with accents and punctuation is found for an append", func() string {
		if !hasShortcuts {
			needAttachments(t)
		}
		note := create("Café & Co., 2", "One; a&b <c>")
		t.Call("notes_append", `{"id":%q,"markdown":"Two"}`, note.ID)
		holds(readTestNote(t, note.ID), "One;", "Two")
		probe.Want("the number of search hits", len(probe.As[result.NoteList](t.Call("notes_search", `{"folder":%q,"query":"cafe two"}`, folder)).Notes), 1)
		return ""
	})
	t.Check("a checklist item is ticked by a rewrite", func() string {
		needShortcuts()
		needAttachments(t)
		note := create("ticks", "- [ ] Tent")
		t.Call("notes_edit", `{"id":%q,"old":"[ ] Tent","new":"[x] Tent"}`, note.ID)
		holds(readTestNote(t, note.ID), "- [x] Tent")
		return ""
	})
	t.Check("how loosely Shortcuts finds a note", func() string {
		needShortcuts()
		return tryFind(t, folder)
	})
	t.Check("how often a file is attached", func() string { return probeAttach(t, folder) })
	t.Check("whether a title is read as Markdown, and how long it can be", func() string {
		title := create("*starred* "+strings.Repeat("long ", 30)+"end", "Text").Title
		return fmt.Sprintf("Stars kept: %v. Characters kept: %d of 175.", strings.Contains(title, "*starred*"), len([]rune(title)))
	})
	t.Check("a shortcut takes 100 KB of input", func() string {
		createTestNote(t, folder, access.TestName+" size", strings.Repeat(strings.Repeat("word ", 199)+"word\n", 100)+"finis")
		probe.Want("the number of notes with the last word", len(probe.As[result.NoteList](t.Call("notes_search", `{"folder":%q,"query":"finis"}`, folder)).Notes), 1)
		return ""
	})
	t.Check("a folder is created, renamed and removed", func() string {
		keep := t.Made()
		inner := probe.As[result.FolderChanged](t.Call("notes_manage", `{"action":"create_folder","folder":%q,"name":%q}`, folder, access.TestName))
		renamed := probe.As[result.FolderChanged](t.Call("notes_manage", `{"action":"rename_folder","folder":%q,"name":"Café"}`, inner.ID))
		probe.Want("the new name", renamed.Name, "Café")
		t.TakeBack(keep)
		isInner := func(f result.Folder) bool { return f.ID == inner.ID }
		probe.Want("whether it is still listed", slices.ContainsFunc(probe.As[result.Folders](t.Call("notes_folders", `{}`)).Folders, isInner), false)
		return ""
	})
	t.Check("a word in a table is found", func() string {
		createTestNote(t, folder, access.TestName+" table", "| Room |\n| --- |\n| Cellar |")
		probe.Want("the number of search hits", len(probe.As[result.NoteList](t.Call("notes_search", `{"folder":%q,"query":"cellar"}`, folder)).Notes), 1)
		return ""
	})
	t.Shows("a note", func() string { return createTestNote(t, folder, access.TestName+" shown", "Text") })
	t.Skip("moves, locked notes and notes of mail accounts", "They would touch your own folders and notes.")
}

// testFolderID is empty if the test's folder does not exist.
func testFolderID(t *probe.Test) string {
	for _, folder := range probe.As[result.Folders](t.Call("notes_folders", `{}`)).Folders {
		if folder.Name == access.TestName {
			return folder.ID
		}
	}
	return ""
}

func createTestNote(t *probe.Test, folder, title, markdown string) (id string) {
	return probe.As[result.NoteDetails](t.Call("notes_create", `{"folder":%q,"title":%q,"markdown":%q}`, folder, title, markdown)).ID
}

func readTestNote(t *probe.Test, id string) result.NoteRead {
	return probe.As[result.NoteRead](t.Call("notes_read", `{"id":%q,"max_chars":100000}`, id))
}

// probeNote looks at a new note, and at it again once its undo has moved it twice, into the trash.
func probeNote(t *probe.Test, folder string) string {
	keep := t.Made()
	id := createTestNote(t, folder, access.TestName+" probe", "[Here](https://example.com/x)")
	before := t.Probe("note", id)
	t.TakeBack(keep)
	after := t.Probe("trashed", id)
	after.Switches["notes.move-touches"] = fmt.Sprint(after.Modified != before.Modified)
	return t.Note(before) + ", " + t.Note(after)
}

func tryFind(t *probe.Test, folder string) string {
	readTestNote(t, createTestNote(t, folder, findTitle, "- [ ] Found"))
	seen, err := probe.Ask(t, opFind, wire.Nothing{})
	probe.Must("the shortcut", err)
	return t.Note(seen)
}

func probeAttach(t *probe.Test, folder string) string {
	needAttachments(t)
	defer t.PutFile()()
	id := createTestNote(t, folder, access.TestName+" file", "Text")
	times := "once"
	if probe.As[result.AttachmentAdded](t.Call("notes_add_attachment", `{"id":%q,"file":%q}`, id, probe.File)).Added > 1 {
		times = "twice"
	}
	return t.Note(probe.Seen{Switches: map[string]string{"notes.attach": times}})
}

func needAttachments(t *probe.Test) {
	if t.Found("notes.attachments", "fail") {
		probe.Stop(probe.Skipped, "Notes does not list attachments, so Kairos refuses this.")
	}
}

// opFind asks the Notes worker how Shortcuts finds the test's note called findTitle.
const opFind wire.Op[wire.Nothing, probe.Seen] = "command-probe-find"

// findTitle has words that no other note has.
const findTitle = access.TestName + " zebra quartz"

// probeFind asks the Read shortcut for the self-test's note in ways that only a loose match accepts.
func (s *service) probeFind(ctx context.Context, _ wire.Nothing) (probe.Seen, error) {
	ctx = osa.WithScriptTracking(ctx)
	var answers []shortcuts.Answer
	for _, name := range []string{findTitle, strings.ToLower(findTitle), "quartz zebra " + access.TestName} {
		answer, err := s.shortcuts.Read(ctx, shortcuts.Target{Name: name})
		answers = append(answers, answer)
		if err != nil || !answers[0].Accepted {
			return probe.Seen{}, err
		}
	}
	switches := map[string]string{"shortcuts.if": "exact", "notes.find": "substring"}
	if answers[1].Accepted {
		switches["shortcuts.if"] = "ignores-case"
	}
	if answers[2].Matches > 0 {
		switches["notes.find"] = "words"
	}
	return probe.Seen{Switches: switches}, nil
}
