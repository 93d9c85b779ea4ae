package shortcuts

// workflow generates the unsigned file. Any change to a workflow needs a new name.
func workflow(name string, macOS int) ([]byte, error) {
	var b builder
	switch name {
	case Create:
		b.create(macOS)
	case Append:
		markdown := b.input("markdown")
		b.guarded(func(note variable) {
			b.append(note, markdown, macOS)
			b.text(accepted)
		})
	default:
		b.guarded(func(note variable) { b.text(accepted+"\n", note.get("Body")) })
	}
	return b.plist()
}

const (
	matchesLabel = "matches: "
	accepted     = "accepted"
)

// create is one action, so that no note is ever half made. It names no folder, since a name
// that is not unique would open a picker: the note is moved afterwards, by id.
func (b *builder) create(macOS int) {
	markdown := b.input("markdown")
	if macOS < 27 {
		title := b.input("name")
		b.add("com.apple.Notes.CreateNoteFromMarkdownLinkAction", "Note", dict{
			"AppIntentDescriptor": intent("CreateNoteFromMarkdownLinkAction"), "name": token(title), "markdownContents": token(markdown),
		})
	} else {
		const folder = "applenotes:folder/DefaultFolder-CloudKit"
		b.add("com.apple.mobilenotes.SharingExtension", "Note", dict{
			"AppIntentDescriptor": intent("CreateNoteLinkAction"), "WFCreateNoteInput": token(markdown),
			"interpretAsMarkdown": true, "OpenWhenRun": false,
			"WFNoteGroup": dict{"DisplayString": "Notes", "Identifier": folder},
			"folder":      dict{"identifier": folder, "title": dict{"key": "Notes"}, "subtitle": dict{"key": "Notes"}, "symbol": dict{"systemName": "folder"}},
		})
	}
	b.text(matchesLabel + "1\n" + accepted)
}

func (b *builder) append(note, markdown variable, macOS int) {
	if macOS < 27 {
		b.add("com.apple.Notes.AppendMarkdownToNoteLinkAction", "Note", dict{
			"AppIntentDescriptor": intent("AppendMarkdownToNoteLinkAction"), "entity": attachment(note.reference()), "markdownText": token(markdown),
		})
		return
	}
	b.add("is.workflow.actions.appendnote", "Note", dict{
		"AppIntentDescriptor": intent("AppendToNoteLinkAction"), "WFNote": attachment(note.reference()), "WFInput": token(markdown),
		"interpretAsMarkdown": true,
	})
}

// guarded acts only if Find, which matches loosely, gives exactly one note, and that note has
// the very name and holds the phrase. An emptied note has no phrase and goes by name alone.
func (b *builder) guarded(act func(note variable)) {
	name, phrase, by := b.input("name"), b.input("phrase"), b.input("by")
	only := func(act func(variable), rows ...dict) {
		note, count := b.find(rows...)
		result := b.when(count, is, "1", func() {
			b.when(b.text(note.get("Name")), is, token(name), func() { act(note) })
		})
		b.text(matchesLabel, count, "\n", result)
	}
	b.text(b.when(by, is, "phrase", func() {
		only(func(note variable) {
			b.when(b.text(note.get("Body")), contains, token(phrase), func() { act(note) })
		}, row("Name", name), row("Body", phrase))
	}, func() {
		only(act, row("Name", name))
	}))
}
