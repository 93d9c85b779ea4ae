package cli

import (
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/connect"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/text/safetext"
)

type connectionCmd struct {
	Add    addCmd       `cmd:"" help:"Make a connection with its own key and no rights."`
	List   listCmd      `cmd:"" help:"List the connections."`
	Show   showCmd      `cmd:"" help:"Show one connection's rights."`
	Grant  grantCmd     `cmd:"" help:"Allow actions in a collection."`
	Revoke revokeCmd    `cmd:"" help:"Forbid actions in a collection, also against a grant on all."`
	Pause  pauseOneCmd  `cmd:"" help:"Refuse a connection's calls, until resume."`
	Resume resumeOneCmd `cmd:"" help:"End a connection's pause."`
	Remove removeCmd    `cmd:"" help:"Delete a connection and its key."`
}

func (connectionCmd) Help() string {
	return `Examples:

	kairos connection add work --confirm dialog
	kairos connection grant work calendar Work read,create
	kairos connection grant work notes all read
	kairos connection revoke work notes Family all`
}

// named is the argument of the commands about one connection.
type named struct {
	Name string `arg:"" help:"The connection."`
	asJSON
}

// edit changes the connection and shows what it has become.
func (n named) edit(s session, change func(*connections.Connection)) error {
	var edited connections.Connection
	err := connections.Update(s.home, func(file *connections.File) error {
		found, err := file.Named(n.Name)
		if err == nil {
			change(found)
			edited = *found
		}
		return err
	})
	if err == nil {
		n.show(s, edited)
	}
	return err
}

func (n named) show(s session, c connections.Connection) {
	n.print(c, func() {
		screen.Printf("%s: %s\n", c.Name, describeState(c))
		var rows [][]string
		for verb, rules := range map[string][]access.Rule{"may": c.Grants, "may not": c.Revokes} {
			for _, rule := range rules {
				if actions := existingActions(rule.App, rule.Actions); len(actions) > 0 {
					rows = append(rows, []string{"", rule.App, describePlace(rule), verb + " " + joinActions(actions)})
				}
			}
		}
		slices.SortStableFunc(rows, func(a, b []string) int { return slices.Compare(a, b) })
		printTable(rows)
		if len(c.Grants) == 0 {
			screen.Printf("  It has no rights. Give it some, as in `kairos connection grant %s calendar all read`.\n", c.Name)
		}
		for _, hint := range hints(s, c) {
			screen.Println("Note:", hint)
		}
	})
}

// hints says what is unusual about a connection, such as why a grant has no effect.
func hints(s session, c connections.Connection) (found []string) {
	settings, err := config.Load(s.home)
	if err != nil {
		return []string{fault.From(err).Message}
	}
	if c.Folder != "" {
		found = append(found, "its attachments are in "+settings.FilesOf(s.home, c.Folder)+", since the folder with its name held earlier files.")
	}
	rights := access.Rights{Apps: access.Apps, Grants: c.Grants}
	for _, rule := range c.Grants {
		writes := slices.ContainsFunc(existingActions(rule.App, rule.Actions), func(a access.Action) bool { return a != access.Read })
		switch {
		case !slices.Contains(settings.Apps, rule.App):
			found = append(found, rule.App+" is switched off in the settings.")
		case writes && !slices.Contains(settings.Write, rule.App):
			found = append(found, "writing to "+rule.App+" is off for everyone; see `kairos install --write`.")
		case !rights.Sees(rule.App, access.Collection{ID: rule.ID}) && !inheritsReading(rights, rule.App):
			found = append(found, "without read, "+safetext.Quote(describePlace(rule))+" does not exist for this connection.")
		}
	}
	return slices.Compact(found)
}

func describeState(c connections.Connection) string {
	state := "active"
	if c.Paused {
		state = "paused"
	}
	if c.Confirm != "" {
		state += ", confirm " + string(c.Confirm)
	}
	return state
}

func describePlace(rule access.Rule) string {
	if rule.ID == access.All {
		return access.All
	}
	return rule.Path
}

func joinActions(actions []access.Action) string {
	words := make([]string, len(actions))
	for i, action := range actions {
		words[i] = string(action)
	}
	return strings.Join(words, ", ")
}

type addCmd struct {
	named
	Confirm string `placeholder:"on|off|dialog" help:"How this connection's changes are agreed to. Default: as in the settings."`
}

func (c addCmd) Run(s session) error {
	confirm, err := parseConfirm(c.Confirm)
	if err != nil {
		return err
	}
	settings, err := config.Load(s.home)
	if err != nil {
		return err
	}
	var made connections.Connection
	err = connections.Update(s.home, func(file *connections.File) error {
		added, err := connect.Add(s.home, settings, file, c.Name)
		if err == nil {
			added.Confirm = confirm
			made = *added
		}
		return err
	})
	if err == nil {
		c.show(s, made)
	}
	return err
}

type listCmd struct{ asJSON }

func (c listCmd) Run(s session) error {
	file, err := connections.Load(s.home)
	if err != nil {
		return err
	}
	c.print(file, func() {
		rows := [][]string{{"CONNECTION", "STATE", "APPS"}}
		for _, one := range file.Connections {
			rows = append(rows, []string{one.Name, describeState(one), readableApps(one)})
		}
		printTable(rows)
		if file.Paused {
			screen.Println("All are paused. `kairos resume` ends that.")
		}
	})
	return nil
}

// readableApps lists those in which the connection is granted some reading.
func readableApps(c connections.Connection) string {
	rights := access.Rights{Apps: access.Apps, Grants: c.Grants}
	return strings.Join(list.Keep(access.Apps, func(app string) bool { return rights.Any(app, access.Read) }), ", ")
}

type showCmd struct{ named }

func (c showCmd) Run(s session) error {
	found, err := loadConnection(s, c.Name)
	if err == nil {
		c.show(s, *found)
	}
	return err
}

func loadConnection(s session, name string) (*connections.Connection, error) {
	file, err := connections.Load(s.home)
	if err != nil {
		return nil, err
	}
	return file.Named(name)
}

type pauseOneCmd struct{ named }

func (c pauseOneCmd) Run(s session) error { return c.setPause(s, true) }

type resumeOneCmd struct{ named }

func (c resumeOneCmd) Run(s session) error { return c.setPause(s, false) }

func (n named) setPause(s session, paused bool) error {
	found, err := loadConnection(s, n.Name)
	if err != nil {
		return err
	}
	if err := s.setPause(connections.Pause{Name: found.Name, Paused: paused}); err != nil {
		return err
	}
	found.Paused = paused
	n.show(s, *found)
	return nil
}

type removeCmd struct{ named }

func (c removeCmd) Run(s session) error {
	if strings.EqualFold(c.Name, connections.Terminal) {
		return fault.New(fault.NotAllowed, "Kairos' own commands need the connection terminal.").WithFix("Pause it instead: `kairos connection pause terminal`.")
	}
	err := connections.Update(s.home, func(file *connections.File) error { return file.Remove(s.home, c.Name) })
	if err == nil {
		c.print(struct {
			Removed string `json:"removed"`
		}{c.Name}, func() {
			screen.Printf("Removed %s. A client that uses it is refused from its next call.\n", c.Name)
			for _, file := range connect.Users(s.home, c.Name) {
				screen.Printf("%s still has an entry for it, which `kairos disconnect %s` removes.\n", file.Client.Title, file.Client.Name)
			}
		})
	}
	return err
}

// inheritsReading reports that a collection may be readable through one around it.
func inheritsReading(rights access.Rights, app string) bool {
	return access.AppNamed(app).Nested && rights.Any(app, access.Read)
}
