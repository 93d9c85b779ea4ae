package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kairos/shared/api/result"
	"kairos/shared/simtest"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

var previewRounds = flag.Int("preview-rounds", 3, "how many writes of each tool are held against their previews")

// previewBench makes random writes in which every value is a new word, so that no preview has it by chance.
type previewBench struct {
	undoBench
	mac *simtest.Mac
}

func (b previewBench) word() string { return fmt.Sprintf("w%06dx", b.random.IntN(1e6)) }

func (b previewBench) words(count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(b.word() + []string{" ", " ", " ", " ", "\n\n"}[i%5])
	}
	return strings.TrimSpace(text.String())
}

func (b previewBench) text() string { return b.words([]int{1, 60, 700}[b.random.IntN(3)]) }

// edited drops, changes and adds words anywhere in a text.
func (b previewBench) edited(text string) string {
	words := strings.Split(text, " ")
	for range 7 {
		words[b.random.IntN(len(words))] = b.pick("", b.word(), b.word()+" "+b.word())
	}
	return strings.Join(words, " ") + b.word()
}

// some adds a few of the optional arguments.
func (b previewBench) some(required, optional args) args {
	names := slices.Sorted(maps.Keys(optional))
	for range 3 {
		name := b.pick(names...)
		required[name] = optional[name]
	}
	return required
}

func (b previewBench) oneOf(all ...args) args { return all[b.random.IntN(len(all))] }

func (b previewBench) day() string {
	return fmt.Sprintf("2027-03-%d%s", 10+b.random.IntN(17), b.pick("", " 09:00", " 14:30"))
}

func (b previewBench) eventKitFields(notes string) args {
	return args{
		"title": b.word(), "notes": b.edited(notes), "url": "https://example.com/" + b.word(), "alerts": b.pick("10m", "2h"),
		"repeat": b.pick("FREQ=DAILY;COUNT=3", "FREQ=WEEKLY;COUNT=5"),
	}
}

func (b previewBench) eventFields(notes string) args {
	fields := b.eventKitFields(notes)
	maps.Copy(fields, args{"start": b.day(), "location": b.word(), "calendar": "Work", "availability": "free", "time_zone": "Europe/Berlin"})
	return fields
}

func (b previewBench) reminderFields(notes string) args {
	fields := b.eventKitFields(notes)
	maps.Copy(fields, args{"due": b.day(), "priority": b.pick("low", "high"), "list": "Work"})
	return fields
}

func (b previewBench) cardFields(note string) args {
	return args{
		"last_name": b.word(), "organization": b.word(), "job_title": b.word(), "note": b.edited(note), "birthday": "1990-05-15",
		"add_phone": fmt.Sprint("work: 0305", b.random.IntN(1e6)), "add_email": b.word() + "@example.com", "add_address": b.word() + "; " + b.word(),
	}
}

// whole reads an item's text without a cut.
func (b previewBench) whole(tool, id, path string) string {
	return b.Call(tool, args{"id": id}).Text(path)
}

func (b previewBench) note() string {
	return b.any("notes_list", args{"folder": "Notes"}, "notes.*.id")
}

func (b previewBench) draft() args {
	return args{"to": b.word() + "@example.net", "subject": b.word(), "body": b.text()}
}

func (b previewBench) writes() map[string]func() args {
	writes := b.undoBench.writes()
	maps.Copy(writes, map[string]func() args{
		"calendar_create": func() args { return b.some(args{"title": b.word(), "start": b.day()}, b.eventFields(b.text())) },
		"calendar_update": func() args {
			id := b.event()
			fields := b.eventFields(b.whole("calendar_read", id, "events.0.notes"))
			fields["clear"] = b.pick("notes", "alerts", "location")
			return b.some(args{"id": id, "span": b.pick("this", "future", "all")}, fields)
		},
		"reminders_create": func() args { return b.some(args{"title": b.word(), "due": b.day()}, b.reminderFields(b.text())) },
		"reminders_update": func() args {
			id := b.reminder()
			fields := b.reminderFields(b.whole("reminders_read", id, "reminders.0.notes"))
			fields["clear"] = b.pick("notes", "due", "priority")
			return b.some(b.oneOf(args{"id": id}, args{"ids": id}), fields)
		},
		"reminders_complete": func() args {
			return b.oneOf(args{"id": b.reminder()}, args{"ids": []string{b.reminder(), b.reminder()}})
		},
		"reminders_delete": func() args {
			return b.oneOf(args{"id": b.reminder()}, args{"ids": []string{b.reminder(), b.reminder()}})
		},
		"contacts_create": func() args { return b.some(args{"first_name": b.word()}, b.cardFields(b.text())) },
		"contacts_update": func() args {
			cards := b.Call("contacts_search", args{"query": b.any("contacts_search", nil, "contacts.*.name")})
			id := cards.Text("contacts.0.id")
			fields := b.cardFields(cards.Text("contacts.0.note"))
			fields["remove_phone"] = "work"
			return b.some(args{"id": id}, fields)
		},
		"mail_create_draft": func() args {
			drafts := strings.Split(b.Call("mail_search", args{"mailbox": "Home/Drafts"}).Text("messages.*.id"), "|")
			draft := b.draft()
			draft["from"] = "me@example.com"
			return b.oneOf(draft, args{"reply_to_id": b.message(), "body": b.text()}, args{"replaces": b.pick(drafts...), "subject": b.word()})
		},
		"mail_manage": func() args {
			return b.oneOf(args{"action": "create_mailbox", "account": "Home", "name": b.word()}, args{"action": "create_signature", "name": "Short", "content": b.text()},
				args{"action": "update_signature", "name": "Short", "content": b.text()}, args{"action": "delete_signature", "name": "Short"})
		},
		"notes_create": func() args { return args{"title": b.word(), "markdown": b.text()} },
		"notes_append": func() args { return args{"id": b.note(), "markdown": b.text()} },
		"notes_replace": func() args {
			note := b.Call("notes_read", args{"id": b.note()})
			_, body, _ := strings.Cut(note.Text("markdown"), "\n")
			return args{"id": note.Text("id"), "expected_modified": note.Text("modified_exact"), "markdown": b.pick(b.edited(body), b.text()), "title": b.pick("", b.word())}
		},
		"notes_edit": func() args {
			id := b.note()
			return args{"id": id, "old": b.pick(strings.Fields(b.whole("notes_read", id, "markdown"))...), "new": b.words(2)}
		},
		"notes_move":  func() args { return args{"id": b.note(), "folder": "Home"} },
		"notes_trash": func() args { return args{"id": b.note()} },
		"notes_manage": func() args {
			return b.oneOf(args{"action": "create_folder", "name": b.word()}, args{"action": "rename_folder", "folder": "Old", "name": b.word()})
		},
		"notes_add_attachment": func() args {
			name := b.word() + ".txt"
			b.mac.WriteFile(b.Call("kairos_help", nil).Text("attachment_folder")+"/"+name, "Text")
			return args{"id": b.note(), "file": name}
		},
	})
	return writes
}

func previewWorld(b previewBench) simtest.Files {
	files := maps.Clone(everydayWorld)
	notes := func() string { return "|DESCRIPTION:" + strings.ReplaceAll(b.words(600), "\n", `\n`) }
	const alarm = "|BEGIN:VALARM|ACTION:DISPLAY|TRIGGER:-PT15M|END:VALARM"
	var events, reminders []string
	for i := range 4 * *previewRounds {
		rule := []string{"", "|RRULE:FREQ=WEEKLY;COUNT=3"}[i%2]
		events = append(events, fmt.Sprintf("e%d|%s|202703%dT070000|LOCATION:%s", i, b.word(), 10+i%4, b.word())+rule+notes()+alarm)
		reminders = append(reminders, fmt.Sprintf("r%d|%s|202703%dT070000", i, b.word(), 10+i%4)+rule+notes())
		files[fmt.Sprintf("notes/iCloud/Notes/%d.md", i)] = "# " + b.word() + "\n\n" + b.words(600)
		files[fmt.Sprintf("mail/Home/INBOX/m%d.eml", i)] = simtest.Message(fmt.Sprint("m", i), "bo@example.net", b.word(), "8 Mar 2027 08:00 +0100", "Text")
	}
	files["calendars/iCloud/Work.ics"] = simtest.Events(events...)
	files["reminders/iCloud/Work.ics"] = simtest.Reminders(reminders...)
	for _, name := range []string{"Spare", "Cafe", "Café"} {
		files["calendars/iCloud/"+name+".ics"] = simtest.Events()
		files["reminders/iCloud/"+name+".ics"] = simtest.Reminders()
	}
	for _, name := range []string{"Home/Kept", "Home/Archive", "Home/Deleted Messages", "Home/Drafts"} {
		files["mail/"+name+"/1.eml"] = simtest.Message(b.word(), "me@example.com", b.word(), "8 Mar 2027 08:00 +0100", "Text")
	}
	files["notes/iCloud/Old/a.md"] = "# " + b.word()
	files["contacts/long.vcf"] = simtest.Card(b.word(), b.word(), "NOTE:"+strings.ReplaceAll(b.words(600), "\n", `\n`))
	files["world.json"] = `{"music":{"playing":"A","playlists":[{"name":"Road","tracks":["A"]},{"name":"Spare"}]}}`
	return files
}

// confirm previews a call, confirms it, and holds what then differs in the Mac against what was shown.
// It returns the result, or nothing if the call was refused or had nothing to do.
func (b previewBench) confirm(name string, call args) (done simtest.JSON, made bool) {
	b.Helper()
	preview := b.Try(name, call)
	var whole result.Preview
	for {
		var part result.Preview
		_ = json.Unmarshal(preview.Raw, &part) // an error or a result has none of a preview's fields
		whole = part.After(whole)
		if part.Continue == "" {
			break
		}
		preview = b.Call("kairos_apply", args{"continue": part.Continue})
	}
	shown := shownText(whole)
	if !preview.Has("confirmation") {
		return done, false
	}
	before := b.mac.Dump()
	done = b.Finish(name, b.Try(name, simtest.Confirmed(call, preview)))
	for _, hidden := range unshown(before, b.mac.Dump(), shown+adjustedText(done.Raw)) {
		b.Errorf("%s %.300s: the preview hid %s. It was:\n%.1000s", name, fmt.Sprint(call), hidden, shown)
	}
	return done, done.Text("changed") == "true"
}

func TestWhateverAWriteChangesWasInItsPreview(t *testing.T) {
	t.Parallel()
	b := previewBench{undoBench: undoBench{random: rand.New(rand.NewPCG(*seed, 26))}}
	b.mac = simtest.Start(t, simtest.Setup{Files: previewWorld(b), Now: "2027-03-09T09:00:00Z"})
	b.Client = b.mac.Client("KAIROS_MAX_RESULT_CHARS=12000")
	within := func(t *testing.T) previewBench {
		inner := b
		inner.Client = b.For(t)
		b.mac.Set("clock", "+1h") // past the removal limit
		return inner
	}
	var names []string
	for _, def := range catalog.Tools() {
		if !def.Writes() || def.App == tool.Own || def.SelfTest {
			continue
		}
		names = append(names, def.Name)
		t.Run(def.Name, func(t *testing.T) {
			b := within(t)
			random := b.writes()[def.Name]
			if random == nil {
				t.Fatal("it is not tried")
			}
			count := 0
			for try := 0; try < 6**previewRounds && count < *previewRounds; try++ {
				name, call := def.Name, random()
				if !def.Previews {
					name, call = "kairos_apply", args{"steps": []args{{"tool": name, "arguments": call}}}
				}
				done, made := b.confirm(name, call)
				if made {
					count++
				}
				if made && count%2 == 1 {
					b.mac.Set("clock", "+2m")
					b.confirm("kairos_undo", args{"id": done.Text("activity_id")})
				}
			}
			if count == 0 {
				t.Error("no write was made")
			}
		})
	}
	t.Run("plans and their undos", func(t *testing.T) {
		count := 0
		for try := 0; try < 20**previewRounds && count < *previewRounds; try++ {
			b := within(t)
			var steps []args
			for range 4 {
				name := b.pick(names...)
				steps = append(steps, args{"tool": name, "arguments": b.writes()[name]()})
			}
			if done, made := b.confirm("kairos_apply", args{"steps": steps}); made {
				count++
				b.mac.Set("clock", "+2m")
				b.confirm("kairos_undo", args{"id": done.Text("activity_id")})
			}
		}
		if count == 0 {
			t.Error("no plan was made")
		}
	})
}
