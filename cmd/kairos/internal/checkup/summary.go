package checkup

import (
	"strings"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
)

// Allowance is the most that the settings let any client do.
type Allowance struct {
	Read    []string       `json:"read"`
	Write   []string       `json:"write"`
	Confirm config.Confirm `json:"confirm"`
}

// AllowanceOf leaves out writing to an app that is switched off.
func AllowanceOf(settings config.Settings) Allowance {
	writable := list.Common(settings.Write, settings.Apps)
	return Allowance{settings.Apps, writable, settings.Confirm}
}

// Print tells a person what Kairos may do, and where to start.
func (a Allowance) Print() {
	changes := titles(a.Write)
	if len(a.Write) == 0 {
		changes = "nothing; allow it with `kairos install --write LIST`"
	}
	rows := [][]string{{"Can read:", titles(a.Read)}, {"Can change:", changes}, {"Confirming:", a.confirming()}}
	if len(a.Read) > 0 {
		rows = append(rows, []string{"Try asking:", "“" + firstQuestion(a.Read[0]) + "”"})
	}
	for _, row := range rows {
		row[0] = screen.Bold.Of(row[0])
	}
	screen.PrintTable(rows)
}

func (a Allowance) confirming() string {
	switch a.Confirm {
	case config.ConfirmOff:
		return "none; changes are made at once, and logged"
	case config.ConfirmDialog:
		return "every change waits for your click in a dialog"
	}
	return "edits and deletions are previewed in the chat first"
}

func titles(apps []string) string {
	if len(apps) == 0 {
		return "nothing"
	}
	var names []string
	for _, app := range apps {
		names = append(names, access.Title(app))
	}
	return strings.Join(names, ", ")
}

func firstQuestion(app string) string {
	switch app {
	case "contacts":
		return "Whose birthday is next?"
	case "notes":
		return "Which notes did I edit this week?"
	case "mail":
		return "Which unread mail needs an answer?"
	case "music":
		return "What did I listen to lately?"
	}
	return "Brief me on today."
}
