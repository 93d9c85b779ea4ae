package access

import (
	"slices"
	"strings"
)

// App is one row of the table of apps.
type App struct {
	// Name starts the names of its tools, and stands for it in settings and grants.
	Name string
	// Title is its name as macOS shows it.
	Title string
	// Collection is its word for what rights are granted on. Without one, they hold for the whole app.
	Collection string
	// Nested collections lie inside each other, and inherit their rights.
	Nested bool
	// Actions are those that its tools can need.
	Actions []Action
	// Workers are its agents. Each lives in the folder of services/ with its name, without hyphens.
	Workers []string
}

// Table describes the apps, in the order in which they are shown.
var Table = []App{
	{Name: "calendar", Title: "Calendar", Collection: "calendar", Actions: []Action{Read, Create, Edit, Delete}, Workers: []string{"calendar"}},
	{Name: "reminders", Title: "Reminders", Collection: "list", Actions: []Action{Read, Create, Edit, Complete, Delete}, Workers: []string{"reminders"}},
	{Name: "contacts", Title: "Contacts", Collection: "group", Actions: []Action{Read, Create, Edit}, Workers: []string{"contacts"}},
	{Name: "notes", Title: "Notes", Collection: "folder", Nested: true, Actions: []Action{Read, Create, Edit, Delete}, Workers: []string{"notes"}},
	{Name: "mail", Title: "Mail", Collection: "account", Actions: []Action{Read, Create, Edit, Delete}, Workers: []string{"mail"}},
	{Name: "music", Title: "Music", Actions: []Action{Read, Create, Edit}, Workers: []string{"music", "music-log"}},
}

// Apps lists the names of all apps.
var Apps = namesOf(func(App) bool { return true })

// WritableApps lists those that have tools that write.
var WritableApps = namesOf(App.Writable)

// Writable reports whether the app has tools that write.
func (a App) Writable() bool {
	return slices.ContainsFunc(a.Actions, func(action Action) bool { return action != Read })
}

// AppNamed looks a name up. One that is not in the table, such as kairos, has only a title.
func AppNamed(name string) App {
	for _, app := range Table {
		if app.Name == name {
			return app
		}
	}
	return App{Name: name, Title: strings.ToUpper(name[:1]) + name[1:]}
}

// Title is an app's name as macOS shows it.
func Title(app string) string { return AppNamed(app).Title }

func namesOf(wanted func(App) bool) []string {
	var names []string
	for _, app := range Table {
		if wanted(app) {
			names = append(names, app.Name)
		}
	}
	return names
}
