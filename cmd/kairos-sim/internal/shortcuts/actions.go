package shortcuts

import "time"

// Note is a note as Shortcuts sees it.
type Note interface {
	// Property is its Name or Body.
	Property(name string) string
	Append(text string, asMarkdown bool)
}

// Row asks that a note's property contains the text.
type Row struct{ Property, Text string }

// Notes is what the Notes app offers to Shortcuts.
type Notes interface {
	Find(rows []Row, limit int) []Note
	// Create takes a folder's name, or "" for the default folder of iCloud, and returns nil if
	// that is not exactly one folder. An empty title leaves the first line to the text.
	Create(folder, title, text string, asMarkdown bool) Note
}

func (r *runner) notesAction(identifier string) func(dict) (any, error) {
	var intent string
	var run func(dict) (any, error)
	switch old := r.Mac.Version == 26; {
	case identifier == "is.workflow.actions.filter.notes":
		intent = "NoteEntity"
		run = r.find
	case identifier == "is.workflow.actions.appendnote":
		intent = "AppendToNoteLinkAction"
		run = func(p dict) (any, error) { return r.append(p.dict("WFNote"), p["WFInput"], r.interprets(p)) }
	case identifier == "com.apple.Notes.AppendMarkdownToNoteLinkAction" && old:
		intent = "AppendMarkdownToNoteLinkAction"
		run = func(p dict) (any, error) { return r.append(p.dict("entity"), p["markdownText"], true) }
	case identifier == "com.apple.Notes.CreateNoteFromMarkdownLinkAction" && old:
		intent = "CreateNoteFromMarkdownLinkAction"
		run = func(p dict) (any, error) { return r.create(p, true, "", "name", "markdownContents") }
	case identifier == "com.apple.Notes.CreateNoteLinkAction":
		intent = "CreateNoteLinkAction"
		run = func(p dict) (any, error) { return r.create(p, r.interprets(p), "folder", "name", "") }
	case identifier == "com.apple.mobilenotes.SharingExtension":
		intent = "CreateNoteLinkAction"
		run = func(p dict) (any, error) {
			if p.dict("folder").text("identifier") != "applenotes:folder/DefaultFolder-CloudKit" {
				return nil, r.waitForPerson()
			}
			return r.create(p, r.interprets(p), "", "", "WFCreateNoteInput")
		}
	default:
		return nil
	}
	return func(p dict) (any, error) {
		descriptor := p.dict("AppIntentDescriptor")
		consent := r.Mac.Switch("shortcuts.consent")
		switch {
		case consent == "denied":
			return nil, failure("This shortcut can’t access “Notes”.")
		case consent == "stall" || r.Mac.On("stall.notes"):
			return nil, r.hang()
		case descriptor.text("AppIntentIdentifier") != intent || descriptor.text("BundleIdentifier") != "com.apple.Notes":
			return nil, r.waitForPerson()
		}
		return run(p)
	}
}

func (r *runner) interprets(p dict) bool {
	return p["interpretAsMarkdown"] == true && r.Mac.Version >= 27
}

func (r *runner) find(p dict) (any, error) {
	var rows []Row
	for _, item := range p.dict("WFContentItemFilter").dict("Value").list("WFActionParameterFilterTemplates") {
		row := asDict(item)
		text, err := r.text(row.dict("Values")["String"], false)
		if err != nil || row.number("Operator") != 99 || p["WFContentItemInputParameter"] != nil {
			return []Note{}, err
		}
		if text == "" {
			return nil, r.waitForPerson()
		}
		rows = append(rows, Row{row.text("Property"), text})
	}
	limit, _ := p["WFContentItemLimitNumber"].(float64)
	if p["WFContentItemLimitEnabled"] != true {
		limit = 0
	}
	return r.notes.Find(rows, int(limit)), nil
}

func (r *runner) append(target dict, content any, asMarkdown bool) (any, error) {
	value, _ := r.attachment(target)
	notes, _ := value.([]Note)
	text, err := r.text(content, false)
	if err != nil {
		return nil, err
	}
	if len(notes) != 1 || text == "" {
		return nil, r.waitForPerson()
	}
	return notes, r.write(func() { notes[0].Append(text, asMarkdown) })
}

// create takes the names of the parameters for folder, title and text, or "" where the action has none.
func (r *runner) create(p dict, asMarkdown bool, keys ...string) (any, error) {
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i], _ = r.text(p[key], false)
		if key != "" && values[i] == "" {
			return nil, r.waitForPerson()
		}
	}
	var made []Note
	unresolved := false
	err := r.write(func() {
		note := r.notes.Create(values[0], values[1], values[2], asMarkdown)
		made = []Note{note}
		unresolved = note == nil
	})
	if unresolved {
		return nil, r.waitForPerson()
	}
	return made, err
}

// write makes a change as shortcuts.fault, or else the fault switch of Notes, allows.
func (r *runner) write(change func()) error {
	key := "shortcuts.fault"
	if r.Mac.Switch(key) == "none" {
		key = "fault.notes"
	}
	fault := r.Mac.Switch(key)
	if fault != "broken" {
		r.Mac.Put(key, "none")
	}
	switch fault {
	case "none", "die-after", "hang-after":
		change()
	case "pause-after":
		change()
		r.Mac.Put(key, "paused")
	case "land-late":
		r.Mac.Later(r.Limit+time.Minute, change)
	case "quit":
		r.Mac.Put("running.notes", "false")
	}
	switch fault {
	case "none", "ignore", "pause-after":
		return nil
	case "hold":
		return errHeld
	case "hang-before", "hang-after", "land-late":
		return r.hang()
	}
	return failure("Couldn’t communicate with a helper application.")
}
