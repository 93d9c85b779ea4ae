package menu

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/dates"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// picture is all that the script draws.
type picture struct {
	// Symbol is an SF Symbol. Label says the same in words.
	Symbol string `json:"symbol"`
	Label  string `json:"label"`
	Items  []item `json:"items"`
}

// item is a separator without a title, and dimmed without a command or items.
type item struct {
	Title   string `json:"title,omitempty"`
	Command string `json:"command,omitempty"`
	Items   []item `json:"items,omitempty"`
}

// state is all that the picture is made from.
type state struct {
	status
	time          time.Time
	connections   connections.File
	seen          map[string]time.Time
	history       change.Listing
	historyErr    error
	remoteAddress string
}

const (
	// lineLength is in characters. A menu is as wide as its longest title.
	lineLength  = 60
	mostChanges = 8
)

func (s state) picture() picture {
	p := picture{Symbol: "hourglass", Label: "Kairos is working"}
	switch {
	case s.connections.Paused:
		p = picture{Symbol: "pause.circle", Label: "Kairos is paused"}
	case s.problem != nil:
		p = picture{Symbol: "exclamationmark.triangle", Label: "Kairos has a problem"}
	case s.notice.text != "":
		p.Symbol = "exclamationmark.bubble"
	}
	for _, section := range [][]item{s.head(p.Label), s.noticeItems(), s.changes(), s.connectionItems()} {
		if len(section) > 0 && len(p.Items) > 0 {
			p.Items = append(p.Items, item{})
		}
		p.Items = append(p.Items, section...)
	}
	return p
}

func button(title string, does command) item {
	return item{Title: title, Command: string(rawjson.Of(does))}
}

// paragraph is text on as many dimmed lines as it takes, since a menu does not wrap.
func paragraph(text string) (lines []item) {
	for word := range strings.FieldsSeq(safetext.Line(text, 12*lineLength)) {
		last := len(lines) - 1
		if last >= 0 && len([]rune(lines[last].Title+word)) < lineLength {
			lines[last].Title += " " + word
		} else {
			lines = append(lines, item{Title: safetext.Shorten(word, 2*lineLength)})
		}
	}
	return lines
}

func (s state) head(label string) []item {
	items := []item{{Title: label}}
	if s.problem != nil {
		items = slices.Concat(items, paragraph(s.problem.Detail), paragraph(s.problem.Fix))
		items = append(items, button("Check Again", command{Verb: check}))
	}
	if s.remoteAddress != "" {
		items = append(items, item{Title: safetext.Line("Remote access is on: "+s.remoteAddress, 3*lineLength)})
		items = append(items, button("Switch Remote Access Off", command{Verb: remoteOff}))
	}
	if s.connections.Paused {
		return append(items, button("Resume All", command{Verb: resume}))
	}
	return append(items, button("Pause All", command{Verb: pause}))
}

func (s state) noticeItems() []item {
	if s.notice.text == "" {
		return nil
	}
	items := paragraph(s.notice.text)
	if s.notice.goOn != nil {
		items = append(items, button("Undo Anyway", *s.notice.goOn))
	}
	return append(items, button("Dismiss", command{Verb: dismiss}))
}

func (s state) changes() []item {
	if s.historyErr != nil {
		return []item{{Title: "The changes cannot be read now"}}
	}
	items := []item{{Title: s.counts()}}
	for _, row := range change.Fold(s.history.Entries) {
		// An undo shows as a mark on the change that it took back.
		if entry := row.Whole(); isChange(entry) && entry.Outline.Action != "undo" && len(items) <= mostChanges {
			items = append(items, s.rowItem(row))
		}
	}
	return items
}

func isChange(entry change.Entry) bool {
	return entry.Status == change.StatusDone || entry.Status == change.StatusUnknown
}

func (s state) counts() string {
	var all, changes, undone, failed, refused int
	for _, entry := range s.history.Entries {
		if entry.Time.Before(dates.DayStart(s.time, 0)) {
			continue
		}
		all++
		switch {
		case entry.Mistyped:
		case entry.Status == change.StatusRefused:
			refused++
		case !isChange(entry):
			failed++
		case entry.Outline.Action != "undo":
			changes++
		case entry.Status == change.StatusDone:
			undone++
		}
	}
	text := "Today: "
	if all == len(s.history.Entries) && all < s.history.Total {
		text = "Today, at least: "
	}
	text += fmt.Sprintf("%d changed, %d undone, %d refused", changes, undone, refused)
	if failed > 0 {
		text += fmt.Sprintf(", %d failed", failed)
	}
	return text
}

// rowItem has a plan's steps below it, oldest first.
func (s state) rowItem(row change.Row) item {
	whole := s.changeItem(row.Whole())
	if len(row) == 1 {
		return whole
	}
	whole.Items[len(whole.Items)-1] = item{} // a plan has no one item to show
	for _, step := range slices.Backward(row) {
		if isChange(step) {
			whole.Items = append(whole.Items, s.changeItem(step))
		}
	}
	return whole
}

// changeItem starts with the time, so that no title of an item can pose as one of the menu's own.
func (s state) changeItem(entry change.Entry) item {
	summary := safetext.Line(entry.Outline.Summary, lineLength)
	title := s.when(entry.Time) + "  " + summary
	switch {
	case entry.UndoneBy != "":
		title += " (undone)"
	case entry.Status == change.StatusUnknown:
		title += " (not settled)"
	}
	by := "By " + entry.Connection
	if entry.Outline.Remote {
		by += ", from afar"
	}
	var items []item
	if summary != entry.Outline.Summary {
		items = paragraph(entry.Outline.Summary)
	}
	items = append(items, item{Title: by}, item{})
	items = append(items, s.undoItems(entry)...)
	reveal := item{Title: "Show in " + access.Title(entry.App)}
	if entry.Outline.Item != "" && entry.UndoneBy == "" && !pausesMenu(s.connections) {
		reveal = button(reveal.Title, command{Verb: show, Of: entry.Outline.Item})
	}
	return item{Title: title, Items: append(items, reveal)}
}

func (s state) undoItems(entry change.Entry) []item {
	if s.undoing != "" {
		return []item{{Title: "An undo is under way…"}}
	}
	if entry.WhyNoUndo != "" {
		return append([]item{{Title: "Undo"}}, paragraph(entry.WhyNoUndo)...)
	}
	return []item{button("Undo", command{Verb: undo, Of: entry.ID})}
}

func (s state) connectionItems() []item {
	items := []item{{Title: "Connections"}}
	for _, connection := range s.connections.Connections {
		title := connection.Name + ": not seen yet"
		if seen := s.seen[connection.Name]; !seen.IsZero() {
			title = connection.Name + ": last seen " + s.when(seen)
		}
		action := button("Pause", command{Verb: pause, Of: connection.Name})
		if connection.Paused {
			title += " (paused)"
			action = button("Resume", command{Verb: resume, Of: connection.Name})
		}
		items = append(items, item{Title: title, Items: []item{action}})
	}
	return items
}

// when is a time of day, which unlike "5 minutes ago" stays true without being drawn again.
func (s state) when(at time.Time) string {
	at = at.In(s.time.Location())
	if dates.Day(at) == dates.Day(s.time) {
		return at.Format("15:04")
	}
	return dates.Time(at)
}
