package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/hosts"
	"kairos/shared/access"
	"kairos/shared/config"
	"kairos/shared/connections"
	"kairos/shared/fault"
)

type connectCmd struct {
	Client string `arg:"" help:"claude, claude-code, cursor, codex, vscode, gemini or zed. With --print, any name."`
	Read   string `placeholder:"LIST" help:"The apps that it may read, all or none. Default: all for a new connection, else as before."`
	Print  bool   `help:"Only print the entry, to paste it yourself."`
	Yes    bool   `short:"y" help:"Do not ask."`
}

func (connectCmd) Help() string {
	return "Examples:\n\n\tkairos connect cursor --read calendar,reminders\n\tkairos connect my-agent --print"
}

func (c connectCmd) Run(s session) error {
	host, unknown := hosts.Named(c.Client)
	if host.Name == connections.Claude {
		host = hosts.Claude(s.home)
	}
	if c.Print {
		snippet, err := host.Snippet(host.Entry(s.home))
		fmt.Printf("%s", snippet)
		fmt.Fprintf(os.Stderr, "Nothing was changed. The entry needs the connection %[1]s: see `kairos connection show %[1]s`, or `kairos connection add %[1]s`.\n", host.Name)
		return err
	}
	if unknown != nil {
		return unknown
	}
	file, err := host.Read(s.home)
	if err != nil {
		return err
	}
	person := ask.Present(c.Yes)
	readable, isNew, err := c.chooseApps(s, host, person)
	if err != nil {
		return err
	}
	entry := host.Entry(s.home)
	current := file.Entry.Starts(s.home) && slices.Equal(file.Entry.Args, entry.Args)
	if !current {
		if err := c.preview(file, &entry, person); err != nil {
			return err
		}
	}
	if isNew || c.Read != "" {
		if err := connections.Update(s.home, func(all *connections.File) error { return grantReading(s, all, host.Name, readable) }); err != nil {
			return err
		}
	}
	if current {
		fmt.Printf("%s already starts Kairos.\n", host.Title)
	} else if backup, err := file.Write(&entry); err != nil {
		return err
	} else if backup != "" {
		fmt.Println("The file as it was:", backup)
	}
	if err := (showCmd{named{Name: host.Name}}).Run(s); err != nil {
		return err
	}
	fmt.Printf("Quit %s and reopen it. To let it change things: kairos connection grant %s APP COLLECTION ACTIONS\n", host.Title, host.Name)
	return nil
}

// chooseApps asks only about a connection that does not exist yet: an existing one keeps its rights.
func (c connectCmd) chooseApps(s session, host hosts.Host, person ask.Person) (apps []string, isNew bool, err error) {
	settings, err := config.Load(s.home)
	if err != nil {
		return nil, false, err
	}
	existing, err := connections.Load(s.home)
	if err != nil {
		return nil, false, err
	}
	_, absent := existing.Named(host.Name)
	if c.Read != "" || absent == nil {
		person = ask.Person{}
	}
	question := fmt.Sprintf("Which apps may %s read? (%s, all or none)", host.Title, strings.Join(settings.Apps, ", "))
	err = person.Text(question, cmp.Or(c.Read, access.All), func(list string) (err error) {
		apps, err = config.ParseApps(list, settings.Apps)
		return err
	})
	if err != nil && !person.Here() {
		err = fault.New(fault.InvalidInput, "--read %v.", err)
	}
	return apps, absent != nil, err
}

func (connectCmd) preview(file *hosts.Config, entry *hosts.Entry, person ask.Person) error {
	verb := "add"
	if file.Entry != nil {
		// What narrowed the old entry narrows the new one.
		verb, entry.Env = "replace the kairos entry with", file.Entry.Env
	}
	snippet, err := file.Host.Snippet(*entry)
	if err != nil {
		return err
	}
	fmt.Printf("In %s, keeping everything else, %s:\n%s", file.Path, verb, snippet)
	return person.Proceed("Write this?", true)
}

func grantReading(s session, all *connections.File, name string, apps []string) error {
	connection, err := all.Named(name)
	if err != nil {
		if connection, err = all.Add(s.home, name); err != nil {
			return err
		}
	}
	for _, app := range access.Apps {
		if rule := (access.Rule{App: app, ID: access.All, Actions: []access.Action{access.Read}}); slices.Contains(apps, app) {
			connection.Grant(rule)
		} else {
			connection.Revoke(rule)
		}
	}
	return nil
}
