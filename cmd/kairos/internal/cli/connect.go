package cli

import (
	"cmp"
	"fmt"
	"os"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/cmd/kairos/internal/connect"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
)

type connectCmd struct {
	Client  string `arg:"" help:"claude, claude-code, cursor, codex, vscode, gemini, zed, cline, devin or jetbrains. With --print or --config, any name."`
	Read    string `placeholder:"LIST" help:"The apps that it may read, all or none. An existing connection keeps its rights without this."`
	Confirm string `placeholder:"on|off|dialog" help:"How its changes are agreed to. Default: as before, or as in the settings."`
	Config  string `placeholder:"FILE" type:"path" help:"The client's configuration, if it is not in its usual place."`
	Print   bool   `help:"Print the entry, to paste it yourself. With --read or --confirm, its connection is set up too."`
	Yes     bool   `short:"y" help:"Do not ask, and let a new connection read all apps."`
}

func (connectCmd) Help() string {
	return "Examples:\n\n\tkairos connect cursor --read calendar,reminders\n\tkairos connect my-client --print --read calendar"
}

// clientAt finds a client and its file. One that Kairos does not know comes with an error, unless file is given.
func clientAt(s session, name, file string) (clientconfig.Client, error) {
	target, unknown := clientconfig.Named(name)
	target = target.Located(s.home)
	if file != "" {
		target.File = file
		return target, nil
	}
	return target, unknown
}

func (c connectCmd) Run(s session) error {
	target, unknown := clientAt(s, c.Client, c.Config)
	if c.Print || target.PasteInto != "" && c.Config == "" {
		return c.printEntry(s, target)
	}
	if unknown != nil {
		return unknown
	}
	file, err := target.Read(s.home)
	if err != nil {
		return err
	}
	person := ask.Present(c.Yes)
	setup, err := c.choose(s, target, file.Entry, person)
	if err != nil {
		return err
	}
	if err := agreeToEntry(s, setup, file, person); err != nil {
		return err
	}
	before, _ := loadConnection(s, setup.Connection) // nil for a new one
	backup, err := setup.Apply(s.home, file)
	if backup != "" {
		screen.Println("The file as it was:", backup)
	}
	if err != nil {
		return err
	}
	after, err := loadConnection(s, setup.Connection)
	if err != nil {
		return err
	}
	if before != nil {
		printWhatChanged(*before, *after)
	}
	named{}.show(s, *after)
	if setup.IsNew && setup.Read == nil {
		screen.Printf("Nobody could be asked, so nothing was granted. To let it read: `kairos connect %s --read LIST`, or `--read all`.\n", target.Name)
	}
	screen.Printf("Quit %s and reopen it. To let it change things: `kairos connection grant %s APP COLLECTION ACTIONS`\n", target.Title, setup.Connection)
	return nil
}

// printWhatChanged shows old and new, since --read replaces the earlier list.
func printWhatChanged(before, after connections.Connection) {
	var rows [][]string
	compare := func(flag, old, now string) {
		if old != now {
			rows = append(rows, []string{"", flag + ":", old + " → " + now})
		}
	}
	compare("read", cmp.Or(readableApps(before), "none"), cmp.Or(readableApps(after), "none"))
	compare("confirm", cmp.Or(string(before.Confirm), "as in the settings"), cmp.Or(string(after.Confirm), "as in the settings"))
	if rows != nil {
		fmt.Println("What changed:")
		screen.PrintTable(rows)
	}
}

// choose asks only about a connection that does not exist yet: an existing one keeps its rights.
func (c connectCmd) choose(s session, target clientconfig.Client, earlier *clientconfig.Entry, person ask.Person) (connect.Setup, error) {
	settings, err := config.Load(s.home)
	if err != nil {
		return connect.Setup{}, err
	}
	setup, err := connect.For(s.home, target, earlier)
	if err != nil {
		return setup, err
	}
	if setup.Confirm, err = parseConfirm(c.Confirm); err != nil {
		return setup, err
	}
	if c.Read != "" {
		if err := setup.SetRead(c.Read, settings.Apps); err != nil {
			return setup, fault.New(fault.InvalidInput, "--read %v.", err)
		}
	} else if setup.IsNew && (person.Here() || c.Yes) { // else nobody has agreed to any right
		err = setup.AskWhatItMayRead(person, settings.Apps)
	}
	return setup, err
}

// printEntry keeps standard output for the entry alone.
func (c connectCmd) printEntry(s session, target clientconfig.Client) error {
	note := fmt.Sprintf("Nothing was changed. The entry needs the connection %s: add `--read LIST` to make it.", target.Name)
	if _, err := loadConnection(s, target.Name); err == nil {
		note = fmt.Sprintf("Nothing was changed. `kairos connection show %s` shows what it may do.", target.Name)
	}
	if cmp.Or(c.Read, c.Confirm) != "" {
		setup, err := c.choose(s, target, nil, ask.Person{})
		if err != nil {
			return err
		}
		if err := setup.SaveConnection(s.home); err != nil {
			return err
		}
		note = fmt.Sprintf("Its connection is set up, and no client's file was changed. `kairos connection show %s` shows what it may do.", target.Name)
	}
	if target.PasteInto != "" {
		note = "Paste this into " + target.PasteInto + ". " + note
	}
	snippet, err := target.Snippet(target.Entry(s.home))
	fmt.Printf("%s", snippet)
	screen.Fprintf(os.Stderr, "%s\n", note)
	return err
}

func agreeToEntry(s session, setup connect.Setup, file *clientconfig.Config, person ask.Person) error {
	if setup.IsIn(s.home, file) {
		screen.Printf("%s already starts Kairos.\n", file.Client.Title)
		return nil
	}
	verb := "add"
	if file.Entry != nil {
		verb = "set in the kairos entry"
	}
	snippet, err := file.Client.Snippet(setup.Entry(s.home, nil))
	if err != nil {
		return err
	}
	screen.Printf("In %s, keeping everything else, %s:\n", file.Path, verb)
	fmt.Printf("%s", snippet)
	return person.Proceed("Write this?", true)
}
