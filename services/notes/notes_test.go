package notes_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/simtest"
)

type args = simtest.Args

const packing = "# Packing\n- [x] Passport\n- [ ] Tent\n    - [x] Pegs\n- [x] Maps"

// world names notes by their path in iCloud, or by a full one that starts with a slash.
func world(settings string, notes ...string) simtest.Files {
	files := simtest.Files{}
	if settings != "" {
		files["world.json"] = `{"notes":` + settings + `}`
	}
	for i := 0; i < len(notes); i += 2 {
		path, full := strings.CutPrefix(notes[i], "/")
		if !full {
			path = "iCloud/" + path
		}
		files["notes/"+path+".md"] = notes[i+1]
	}
	return files
}

type bench struct {
	*simtest.Mac
	claude *simtest.Client
}

func start(t *testing.T, setup simtest.Setup) (bench, *simtest.Client) {
	t.Parallel()
	setup.Apps = "notes"
	mac := simtest.Start(t, setup)
	b := bench{mac, mac.Client()}
	t.Cleanup(func() {
		if strings.Contains(mac.Dump().Text("notes.notes.*.jammed"), "true") {
			t.Error("a note is jammed")
		}
	})
	return b, b.claude
}

// note is the simulator's own view of the first note with that title.
func (b bench) note(title string) simtest.JSON {
	b.Helper()
	return b.Dump().Get("notes.notes").Where("title", title)
}

func (b bench) id(title string) string { return b.note(title).Text("id") }

func (b bench) read(id string) simtest.JSON {
	b.Helper()
	return b.claude.Call("notes_read", args{"id": id})
}

func (b bench) awaitStatus(failure simtest.JSON, status string) {
	b.Helper()
	b.Eventually("the change is "+status, func() bool {
		b.Set("clock", "+1m")
		return b.claude.Status(failure.Text("activity_id")) == status
	})
}

func TestReading(t *testing.T) {
	const rich = "# Lentil soup\n## Parts & \\<b> a\\&amp;b \"; <3\n**bold** *italic* ~~gone~~ [site](https://example.com/?a=1&b=2)\n\n" +
		"| What | Amount |\n| --- | --- |\n| Lentils | 250 g |\n1. Chop\n2. Simmer\n    - slowly\n- [ ] Serve\n```\n  x := 1\n\ny\n```"
	mac, claude := start(t, simtest.Setup{Files: world(`{"folders":{"iCloud/Family":{"shared":true}},"notes":{
		"iCloud/Notes/diary.md":{"locked":true},"iCloud/Notes/photo.md":{"attachments":[{"name":"beach.jpg","size":12000000}]}}}`,
		"Notes/soup", rich, "Notes/packing", packing, "Notes/diary", "Diary\nA secret", "Notes/photo", "Holiday\nAt the beach",
		"Family/Plans/party", "Party\nBring\u202E cake", "/Gmail/Notes/mail", "From mail\n* one\n* two")})

	mac.read(mac.id("Lentil soup")).Want("markdown", rich, "attachments", "", "incomplete", "", "folder", "iCloud/Notes")
	mac.read(mac.id("Packing")).Want("markdown", packing, "checklists", "")
	mac.read(mac.id("Holiday")).Want("markdown", "# Holiday\nAt the beach\n![image](attachment)", "attachments.*.name", "beach.jpg")
	mac.read(mac.id("Party")).Want("markdown", "# Party\nBring cake", "shared", true, "from_others", true, "folder", "iCloud/Family/Plans")
	mac.read(mac.id("From mail")).Want("markdown", "# From mail\n* one\n* two", "checklists", "")
	claude.Call("notes_read", args{"id": mac.id("Party"), "offset": 2, "max_chars": 5}).Want("markdown", "Party", "has_more", true)
	claude.Fail(fault.NotFound, "notes_read", args{"id": mac.id("Party") + "99"})
	claude.Call("notes_folders", nil).Want("folders.*.path", "Gmail/Notes|iCloud/Family|iCloud/Family/Plans|iCloud/Notes",
		"folders.*.note_count", "1|0|1|4", "folders.*.shared", "false|true|true|false", "folders.*.is_default", "false|false|false|true")

	for _, mode := range []string{"readable", "error", "empty"} {
		mac.Set("notes.locked-text", mode)
		mac.read(mac.id("Diary")).Want("locked", true, "markdown", "").Mentions("incomplete.0.why", "locked")
	}
	mac.Set("notes.links", "underline")
	mac.read(mac.id("Lentil soup")).Want("incomplete.*.what", "link addresses")
	mac.Set("shortcuts.consent", "denied")
	mac.read(mac.id("Packing")).Want("checklists", "unknown", "markdown", "# Packing\n* Passport\n* Tent\n    * Pegs\n* Maps")
	mac.Set("permission.notes", "denied")
	claude.Fail(fault.PermissionNeeded, "notes_search", args{"query": "soup"})
}

func TestSearchUnderEveryBehaviourOfNotes(t *testing.T) {
	for name, switches := range map[string]map[string]string{
		"usual":  nil,
		"unkind": {"notes.duplicates": "true", "notes.nesting": "all", "notes.plaintext": "untitled", "notes.locked-text": "readable"},
		"synced": {"notes.reorder": "once", "notes.locked-text": "readable"},
	} {
		t.Run(name, func(t *testing.T) {
			mac, claude := start(t, simtest.Setup{Switches: switches, Files: world(`{"notes":{"iCloud/Notes/diary.md":{"locked":true}}}`,
				"Home/Flat/lease", "Lease\nAsk Jürgen Weiß about the deposit", "Zuletzt gelöscht/a", "Lease\nold", "Zuletzt gelöscht/b", "Lease\nolder",
				"Notes/diary", "Diary\nA secret deposit", "Notes/bank", "Deposit\nAt the bank", "Notes/tokyo", "旅行\n東京で寿司")})
			search := func(query string, more ...any) simtest.JSON {
				call := args{"query": query}
				if more != nil {
					call[more[0].(string)] = more[1]
				}
				return claude.Call("notes_search", call)
			}
			search("lease").Want("total", 1, "notes.0.folder", "iCloud/Home/Flat")
			search("lease", "include_deleted", true).Want("total", 3)
			search("WEISS jurg").Want("notes.*.snippet", "Ask Jürgen Weiß about the deposit")
			search("deposit").Want("notes.*.title", "Deposit|Lease")
			search("deposit", "folder", "home").Want("notes.*.title", "Lease")
			search("寿司").Want("notes.*.title", "旅行")
			claude.Call("notes_list", args{"limit": 3}).Want("total", 4, "has_more", true)
			claude.Call("notes_list", args{"modified_until": "2001-01-01"}).Want("total", 0)

			claude.Call("notes_append", args{"id": mac.id("旅行"), "markdown": "Ramen"})
			search("ramen").Want("total", 1)

			// None of these changes a modification date.
			mac.Add(world(`{"notes":{"iCloud/Notes/bank.md":{"locked":true},"iCloud/Home/Flat/lease.md":{"folder":"iCloud/Notes"},
				"iCloud/Notes/tokyo.md":{"folder":"iCloud/Zuletzt gelöscht"}}}`))
			mac.Set("clock", "+11s")
			search("bank").Want("total", 0)
			search("ramen").Want("total", 0)
			search("lease").Want("notes.*.folder", "iCloud/Notes")
		})
	}
}

func TestHiddenFoldersDoNotExist(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Files: world("", "Work/Plans/a", "Roadmap\nbeta", "Notes/b", "Private\nbeta", "Recently Deleted/c", "Gone\nbeta")})
	work := claude.Call("notes_folders", nil).Get("folders").Where("name", "Work").Text("id")
	err := connections.Update(mac.Home, func(file *connections.File) error {
		added, err := file.Add(mac.Home, "work")
		if err == nil {
			added.Grants = []access.Rule{{App: "notes", ID: work, Actions: access.Actions}}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	limited := mac.Connect("work")
	mac.Eventually("the key is known", func() bool { return limited.Try("notes_folders", nil).Has("folders") })
	limited.Call("notes_folders", nil).Want("folders.*.name", "Work|Plans")
	limited.Call("notes_search", args{"query": "beta", "include_deleted": true}).Want("notes.*.title", "Roadmap")
	mac.Script(`Application("Notes").folders.byName("Plans").name = "Drafts"`)
	limited.Call("notes_read", args{"id": mac.id("Roadmap")}).Want("folder", "iCloud/Work/Drafts")
	mac.Script(`Application("Notes").folders.byName("Drafts").name = "Plans"`)
	limited.Fail(fault.NotFound, "notes_list", args{"folder": "Notes"}).Want("candidates", "iCloud/Work|iCloud/Work/Plans")
	limited.Fail(fault.InvalidInput, "notes_create", args{"title": "New"})
	for _, title := range []string{"Private", "Gone"} {
		limited.Fail(fault.NotFound, "notes_read", args{"id": mac.id(title)})
		limited.Fail(fault.NotFound, "notes_trash", args{"id": mac.id(title)})
	}
	limited.Undo(limited.Call("notes_trash", args{"id": mac.id("Roadmap")}).Want("trashed.folder", "iCloud/Work/Plans"))
	mac.note("Roadmap").Want("folder", "iCloud/Work/Plans")
}
