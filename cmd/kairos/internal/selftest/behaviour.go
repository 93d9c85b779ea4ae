package selftest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/worker/probe"
)

const (
	unanswered = "Its app is off or closed, or its check gave no answer."
	noShortcut = "It needs Notes to answer, and the shortcuts, on macOS 26 or later."
)

// doubts holds each switch of the simulator on which reports disagree, with the likely reason if it was not tried.
var doubts = map[string]string{
	"eventkit.booleans":           unanswered,
	"eventkit.boundary":           unanswered,
	"eventkit.completed_instance": unanswered,
	"eventkit.coordinates":        unanswered,
	"eventkit.detached_id":        unanswered,
	"eventkit.exceptions":         unanswered,
	"eventkit.first_changed":      unanswered,
	"eventkit.original_start":     unanswered,
	"eventkit.rules":              unanswered,
	"eventkit.split_count":        unanswered,
	"eventkit.status":             "It shows only while macOS asks for the permission.",
	"eventkit.undated":            unanswered,

	"contacts.birthday": "It needs a card with a birthday after 1970, and a zone that is neither UTC nor 12 hours from it.",
	"contacts.clear":    "Kairos tries both ways, and checks only that the field is empty.",
	"contacts.launch":   "It shows only if Contacts is closed when the test starts.",

	"music.play": "It would start sound.",

	"notes.attach":            "It needs Notes to list attachments.",
	"notes.attachments":       unanswered,
	"notes.duplicates":        unanswered,
	"notes.find":              noShortcut,
	"notes.launch":            "It shows only if Notes is closed when the test starts.",
	"notes.links":             noShortcut,
	"notes.locked-text":       "Kairos does not ask for a locked note's text.",
	"notes.move-touches":      unanswered,
	"notes.nesting":           "It needs a folder within a folder, with a note in it.",
	"notes.plaintext":         unanswered,
	"notes.texts":             "It needs a folder with a locked note, or with over 1,000 notes.",
	"notes.trashed-container": unanswered,
	"shortcuts.if":            noShortcut,

	"mail.attachment-save": unanswered,
	"mail.by-id":           unanswered,
	"mail.columns":         "It needs an inbox of 2,000 messages.",
	"mail.forward-body":    "It needs a forward whose files show and whose text can be set.",
	"mail.forward-files":   unanswered,
	"mail.gmail-move":      "It would move your own messages.",
	"mail.headers":         "It needs received mail with 8-bit headers, which a script cannot make.",
	"mail.move":            unanswered,
	"mail.new-mailbox":     "A mailbox cannot be removed by script.",
	"mail.outbox-name":     unanswered,
	"mail.outgoing":        unanswered,
	"mail.paths":           unanswered,
	"mail.reply-body":      unanswered,
	"mail.taken-name":      "A mailbox cannot be removed by script.",
}

// Behaviour is this Mac in the simulator's terms.
type Behaviour struct {
	Switches map[string]string `json:"switches"`
	// Prices are in milliseconds.
	Prices map[string]float64 `json:"prices_ms"`
	// NotTried gives the reason for each of the other switches.
	NotTried map[string]string `json:"not_tried"`
}

func newBehaviour() Behaviour {
	return Behaviour{Switches: map[string]string{}, Prices: map[string]float64{}, NotTried: maps.Clone(doubts)}
}

func (b Behaviour) set(name, value string) {
	b.Switches[name] = value
	delete(b.NotTried, name)
}

// note adds what was seen of an app, and returns it as a finding's detail.
func (b Behaviour) note(app string, seen probe.Seen) string {
	var found []string
	for _, name := range slices.Sorted(maps.Keys(seen.Switches)) {
		b.set(name, seen.Switches[name])
		found = append(found, name+" "+seen.Switches[name])
	}
	for what, price := range seen.Prices {
		b.Prices[app+": "+what] = price
	}
	return strings.Join(found, ", ")
}

func (b Behaviour) text(width int) string {
	var text strings.Builder
	text.WriteString("\nHow this Mac behaves (for `kairos-sim set DIR SWITCH VALUE`):\n")
	for _, name := range slices.Sorted(maps.Keys(b.Switches)) {
		fmt.Fprintf(&text, "  %-28s %s\n", name, b.Switches[name])
	}
	text.WriteString("\nIts prices (a column needs 200 items to be measured):\n")
	for _, what := range slices.Sorted(maps.Keys(b.Prices)) {
		fmt.Fprintf(&text, "  %-40s %7.2f ms\n", what, b.Prices[what])
	}
	text.WriteString("\nNot tried:\n")
	for _, name := range slices.Sorted(maps.Keys(b.NotTried)) {
		text.WriteString(screen.Table([][]string{{fmt.Sprintf("  %-27s", name), b.NotTried[name]}}, width))
	}
	return text.String()
}
