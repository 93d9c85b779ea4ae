package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
)

type connectCmd struct {
	Client  string `arg:"" help:"claude, claude-code, cursor, codex, vscode, gemini or zed. With --print, any name."`
	Read    string `placeholder:"LIST" help:"The apps that it may read, all or none. Default: all for a new connection, else as before."`
	Confirm string `placeholder:"on|off|dialog" help:"How its changes are agreed to. Default: as before, or as in the settings."`
	Print   bool   `help:"Only print the entry, to paste it yourself."`
	Yes     bool   `short:"y" help:"Do not ask."`
}

func (connectCmd) Help() string {
	return "Examples:\n\n\tkairos connect cursor --read calendar,reminders\n\tkairos connect my-client --print"
}

func (c connectCmd) Run(s session) error {
	target, unknown := clientconfig.Named(c.Client)
	if target.Name == connections.Claude {
		target = clientconfig.Claude(s.home)
	}
	if c.Print {
		snippet, err := target.Snippet(target.Entry(s.home))
		fmt.Printf("%s", snippet)
		fmt.Fprintf(os.Stderr, "Nothing was changed. The entry needs the connection %[1]s: see `kairos connection show %[1]s`, or `kairos connection add %[1]s`.\n", target.Name)
		return err
	}
	if unknown != nil {
		return unknown
	}
	confirm, err := parseConfirm(c.Confirm)
	if err != nil {
		return err
	}
	file, err := target.Read(s.home)
	if err != nil {
		return err
	}
	person := ask.Present(c.Yes)
	readable, isNew, err := c.chooseApps(s, target, person)
	if err != nil {
		return err
	}
	// The file comes first: one that cannot be edited must not leave a connection with rights behind.
	if err := writeEntry(s, file, person); err != nil {
		return err
	}
	err = connections.Update(s.home, func(all *connections.File) error {
		connection, err := all.Named(target.Name)
		if err != nil {
			connection, err = all.Add(s.home, target.Name)
		}
		if err != nil {
			return err
		}
		connection.Confirm = cmp.Or(confirm, connection.Confirm)
		if isNew || c.Read != "" {
			grantReading(connection, readable)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := (showCmd{named{Name: target.Name}}).Run(s); err != nil {
		return err
	}
	fmt.Printf("Quit %s and reopen it. To let it change things: kairos connection grant %s APP COLLECTION ACTIONS\n", target.Title, target.Name)
	return nil
}

// chooseApps asks only about a connection that does not exist yet: an existing one keeps its rights.
func (c connectCmd) chooseApps(s session, target clientconfig.Client, person ask.Person) (apps []string, isNew bool, err error) {
	settings, err := config.Load(s.home)
	if err != nil {
		return nil, false, err
	}
	existing, err := connections.Load(s.home)
	if err != nil {
		return nil, false, err
	}
	_, absent := existing.Named(target.Name)
	if c.Read != "" || absent == nil {
		person = ask.Person{}
	}
	question := fmt.Sprintf("Which apps may %s read? (%s, all or none)", target.Title, strings.Join(settings.Apps, ", "))
	err = person.Text(question, cmp.Or(c.Read, access.All), func(list string) (err error) {
		apps, err = config.ParseApps(list, settings.Apps)
		return err
	})
	if err != nil && !person.Here() {
		err = fault.New(fault.InvalidInput, "--read %v.", err)
	}
	return apps, absent != nil, err
}

func writeEntry(s session, file *clientconfig.Config, person ask.Person) error {
	entry := file.Client.Entry(s.home)
	if file.Entry.Starts(s.home) && slices.Equal(file.Entry.Args, entry.Args) {
		fmt.Printf("%s already starts Kairos.\n", file.Client.Title)
		return nil
	}
	verb := "add"
	if file.Entry != nil {
		// The old entry's variables, such as KAIROS_APPS, limit the client, so they are kept.
		verb = "replace the kairos entry with"
		entry.Env = file.Entry.Env
	}
	snippet, err := file.Client.Snippet(entry)
	if err != nil {
		return err
	}
	fmt.Printf("In %s, keeping everything else, %s:\n%s", file.Path, verb, snippet)
	if err := person.Proceed("Write this?", true); err != nil {
		return err
	}
	backup, err := file.Write(&entry)
	if backup != "" {
		fmt.Println("The file as it was:", backup)
	}
	return err
}

func grantReading(connection *connections.Connection, apps []string) {
	for _, app := range access.Apps {
		rule := access.Rule{App: app, ID: access.All, Actions: []access.Action{access.Read}}
		if slices.Contains(apps, app) {
			connection.Grant(rule)
		} else {
			connection.Revoke(rule)
		}
	}
}
