package notes

import (
	"fmt"
	"slices"

	"kairos/services/notes/index"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// unreadable is what Notes answered with an error.
type unreadable struct {
	// folders are those whose members are unknown.
	folders []string
	// notes holds the folder of each note whose text is unknown.
	notes []string
}

const whyUnreadable = "Notes answered with an error. Opening it there, or restarting Notes, may help."

// gaps names what is missing from the wanted folders, and nothing of the others.
func (u unreadable) gaps(raw index.Tree, t tree, rights access.Rights, wanted func(folder) bool) (gaps []tool.Gap) {
	add := func(what string) { gaps = append(gaps, tool.Gap{What: what, Why: whyUnreadable}) }
	for _, account := range raw.UnreadAccounts {
		if rights.SeesAll(app) {
			add("the folders of " + safetext.Line(account, 80))
		} else {
			add("the folders of an account")
		}
	}
	for _, f := range t.where(wanted) {
		if slices.Contains(u.folders, f.ID) {
			add("which notes are in " + safetext.Line(f.Path, 80))
		} else if u.mayHide(f, t, rights) {
			add("the notes in " + safetext.Line(f.Path, 80))
		}
	}
	if notes := list.Keep(u.notes, func(in string) bool { return wanted(t.byID[in]) }); len(notes) > 0 {
		add(fmt.Sprintf("the text of %d of the notes", len(notes)))
	}
	return gaps
}

// mayHide reports whether a hidden folder's notes could pass for those of f, which may list all below it.
func (u unreadable) mayHide(f folder, t tree, rights access.Rights) bool {
	return slices.ContainsFunc(u.folders, func(id string) bool { return t.byID[id].within(f) && !t.byID[id].visible(rights) })
}
