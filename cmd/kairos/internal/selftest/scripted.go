package selftest

import (
	"encoding/json"
	"fmt"
	"strings"

	"kairos/shared/access"
)

// read is a call of a tool that only reads.
type read struct{ tool, arguments string }

// reads keeps nothing of the results, which are the user's own.
func (t *test) reads(name string, calls ...read) bool {
	return t.check(name, func() string {
		var partial []string
		for _, call := range calls {
			got := t.call(call.tool, "%s", json.RawMessage(call.arguments))
			if got.Running != nil && !*got.Running {
				panic(stop{Skipped, access.Title(t.app) + " is closed. Open it and run the test again."})
			}
			if len(got.Incomplete) > 0 {
				partial = append(partial, fmt.Sprintf("%s left %d parts out.", call.tool, len(got.Incomplete)))
			}
		}
		return strings.Join(partial, " ")
	})
}

func (t *test) contacts() {
	t.reads("read the cards' columns and birthdays", read{"contacts_search", `{"limit":1}`}, read{"contacts_birthdays", `{"limit":1}`})
	t.skip("birthdays fall on the right day", "Only you can tell: compare `kairos call contacts_birthdays` with Contacts.")
}

func (t *test) music() {
	t.reads("read the player, the library and the playlists", read{"music_now", `{}`}, read{"music_top", `{"limit":1}`}, read{"music_playlists", `{"limit":1}`})
}

func (t *test) mail() {
	t.skip("creating a mailbox, and signatures", "A mailbox cannot be removed by script, and your signatures are left alone.")
	t.skip("replies, forwards and filing", "They would touch your own messages.")
	if !t.reads("read mailboxes, counts, rules and header columns", read{"mail_mailboxes", `{}`}, read{"mail_unread", `{}`},
		read{"mail_settings", `{}`}, read{"mail_search", `{"since":"yesterday","limit":1}`}) {
		return
	}
	t.reads("read the recipients of sent mail as a column", read{"mail_search", `{"to":"@","mailbox":"sent","limit":1}`})
	t.check("a draft keeps its text and its id", func() string {
		const body = "Grüße from the self-test."
		draft := t.call("mail_create_draft", `{"subject":%q,"body":%q}`, testName, body).Draft
		t.report.leave("Mail: the draft “" + testName + "” in the Trash")
		want("whether the draft holds its text", strings.Contains(t.call("mail_read", `{"id":%q}`, draft.ID).Body, body), true)
		if strings.Contains(t.call("mail_read", `{"id":%q,"format":"source"}`, draft.ID).Body, "<blockquote") {
			return "Mail wraps the text as a quotation."
		}
		return "Mail does not wrap the text as a quotation."
	})
}

func (t *test) notes() {
	var folder item
	ready := t.setUp("find or create the folder “"+testName+"”", func() string {
		var there bool
		if folder, there = named(t.call("notes_folders", `{}`).Folders); !there {
			// Not noted for undo: deleting a folder by script could destroy notes.
			if _, err := t.try("notes_create_test_folder", `{}`); err != nil {
				panic(stopFor("creating it", err))
			}
			folder, there = named(t.call("notes_folders", `{}`).Folders)
		}
		want("whether the folder exists", there, true)
		t.report.leave("Notes: the folder “" + testName + "”, and its notes in Recently Deleted")
		return ""
	})
	if !ready {
		return
	}
	create := func(title, markdown string) result {
		made := t.call("notes_create", `{"folder":%q,"title":%q,"markdown":%q}`, folder.ID, testName+" "+title, markdown)
		return t.call("notes_read", `{"id":%q,"max_chars":100000}`, made.ID)
	}
	holds := func(note result, parts ...string) {
		for _, part := range parts {
			want(fmt.Sprintf("whether the note holds %q", part), strings.Contains(note.Markdown, part), true)
		}
	}
	native := false
	t.check("Markdown becomes headings, checklists and tables", func() string {
		note := create("structure", "## Part\n\n- [x] Tent\n- [ ] Stove\n\n| A | B |\n| --- | --- |\n| 1 | 2 |")
		holds(note, "Part", "Tent", "Stove")
		if native = strings.Contains(note.Markdown, "- [x] Tent"); !native {
			return "Written without the shortcuts, so checklists became bullets."
		}
		holds(note, "## Part", "- [ ] Stove", "| 1 | 2 |")
		return ""
	})
	t.check("a title with accents and punctuation is found for an append", func() string {
		note := create("Café & Co., 2", "One; a&b <c>")
		t.call("notes_append", `{"id":%q,"markdown":"Two"}`, note.ID)
		holds(t.call("notes_read", `{"id":%q}`, note.ID), "One;", "Two")
		want("the number of search hits", len(t.call("notes_search", `{"folder":%q,"query":"cafe two"}`, folder.ID).Notes), 1)
		return ""
	})
	t.check("a checklist item is ticked by a rewrite", func() string {
		if !native {
			panic(stop{Skipped, "This needs the shortcuts."})
		}
		note := create("ticks", "- [ ] Tent")
		t.call("notes_edit", `{"id":%q,"old":"[ ] Tent","new":"[x] Tent"}`, note.ID)
		holds(t.call("notes_read", `{"id":%q}`, note.ID), "- [x] Tent")
		return ""
	})
	t.check("whether a link keeps its address", func() string {
		return fmt.Sprint(strings.Contains(create("link", "[Here](https://example.com/x)").Markdown, "https://example.com/x"))
	})
	t.check("whether a title is read as Markdown, and how long it can be", func() string {
		title := create("*starred* "+strings.Repeat("long ", 30)+"end", "Text").Title
		return fmt.Sprintf("Stars kept: %v. Characters kept: %d of 175.", strings.Contains(title, "*starred*"), len([]rune(title)))
	})
	t.check("a shortcut takes 100 KB of input", func() string {
		t.call("notes_create", `{"folder":%q,"title":%q,"markdown":%q}`, folder.ID, testName+" size", strings.Repeat(strings.Repeat("word ", 199)+"word\n", 100)+"finis")
		want("the number of notes with the last word", len(t.call("notes_search", `{"folder":%q,"query":"finis"}`, folder.ID).Notes), 1)
		return ""
	})
	t.skip("moves, locked notes and notes of mail accounts", "They would touch your own folders and notes.")
}
