package notes

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"kairos/cmd/kairos-sim/internal/shortcuts"
)

// intents is Notes as Shortcuts sees it.
type intents struct{ *App }

func loosely(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// contains is Find's loose match: every word, anywhere.
func (i intents) contains(text, wanted string) bool {
	text = loosely(text)
	wanted = loosely(wanted)
	words := strings.FieldsFunc(wanted, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 || i.mac.Switch("notes.find") == "substring" {
		words = []string{wanted}
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func (i intents) Find(rows []shortcuts.Row, limit int) []shortcuts.Note {
	found, now := []shortcuts.Note{}, i.mac.Now()
	for _, n := range i.notes {
		misses := func(row shortcuts.Row) bool { return !i.contains(n.Property(row.Property), row.Text) }
		if n.folder.trash || now.Before(n.indexed) || slices.ContainsFunc(rows, misses) {
			continue
		}
		found = append(found, n)
		if len(found) == limit {
			break
		}
	}
	return found
}

func (i intents) Create(folderName, title, text string, asMarkdown bool) shortcuts.Note {
	places := slices.DeleteFunc(slices.Clone(i.folders), func(f *folder) bool {
		switch {
		case folderName != "":
			return f.name != folderName
		case i.mac.Version == 26:
			return f != i.defaultAccount.defaultFolder
		}
		return f.account.kind != iCloud || f != f.account.defaultFolder
	})
	if len(places) != 1 {
		return nil
	}
	n := i.addNote(places[0])
	if title != "" {
		n.add(line{style: firstLine, runs: []run{{text: title}}})
	}
	n.write(text, asMarkdown, false)
	return n
}

func (n *note) Property(name string) string {
	switch {
	case name == "Name":
		return n.name()
	case name == "Body" && !n.locked:
		return n.shortcutsBody()
	}
	return ""
}

func (n *note) Append(text string, asMarkdown bool) {
	n.write(text, asMarkdown, n.app().mac.Version == 26)
}

func (n *note) write(text string, asMarkdown, dropLinks bool) {
	switch {
	case text == "":
	case asMarkdown && n.folder.account.kind == iCloud:
		n.add(markdownParser{dropLinks}.lines(text)...)
	default:
		for literal := range strings.SplitSeq(text, "\n") {
			n.add(line{style: body, runs: []run{{text: literal}}})
		}
	}
	n.modified = n.app().mac.Now()
	n.written = n.modified
}
