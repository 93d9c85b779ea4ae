// Command kairos-sim is a simulated Mac. Under the name of a macOS program, such as
// osascript, it stands in for that program.
package main

import (
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"kairos/cmd/kairos-sim/internal/daemon"
	"kairos/cmd/kairos-sim/internal/relay"
)

type machine struct {
	Dir string `arg:"" type:"path" help:"The machine's folder. Keep it short."`
}

type bootCmd struct {
	machine
	World      string  `type:"path" help:"A folder of calendars, notes, mail and so on."`
	Zone       string  `default:"UTC" help:"The Mac's time zone."`
	Macos      int     `default:"27" help:"The major version of macOS."`
	Home       string  `default:"home" help:"The name of the home folder inside DIR."`
	Doubts     *uint64 `placeholder:"SEED" help:"Choose every doubt at random, from this seed. dump shows the choice."`
	Owner      int     `help:"Shut down when the process with this id ends."`
	StandIn    string  `hidden:""`
	Foreground bool    `hidden:""`
}

func (c bootCmd) Run() error {
	if c.Foreground {
		return daemon.Serve(daemon.Options{
			Dir: c.Dir, Home: c.Home, World: c.World, Zone: c.Zone, Version: c.Macos, Owner: c.Owner, Doubts: c.Doubts, StandIn: c.StandIn,
		})
	}
	return daemon.Spawn(c.Dir, append(os.Args[1:], "--foreground"))
}

type execCmd struct {
	machine
	Command []string `arg:"" passthrough:""`
}

func (c execCmd) Run() error {
	if c.Command[0] == "--" && len(c.Command) > 1 {
		c.Command = c.Command[1:]
	}
	return daemon.Exec(c.Dir, c.Command)
}

type addCmd struct {
	machine
	World string `arg:"" type:"existingdir"`
}

func (c addCmd) Run() error { return control(c.Dir, "add", c.World) }

type setCmd struct {
	machine
	Key   string `arg:""`
	Value string `arg:""`
}

func (c setCmd) Run() error { return control(c.Dir, "set", c.Key, c.Value) }

type waitCmd struct {
	machine
	Span string `arg:"" help:"Such as 90s, 15m, 2h or 1d."`
}

func (c waitCmd) Run() error { return control(c.Dir, "wait", c.Span) }

type menuCmd struct {
	machine
	Titles []string `arg:"" optional:"" help:"The item to click, after the items that lead to it. A part of a title is enough."`
}

func (c menuCmd) Run() error { return control(c.Dir, "menu", c.Titles...) }

type queryCmd struct{ machine }

func (c queryCmd) Run(line *kong.Context) error { return control(c.Dir, line.Selected().Name) }

type generateCmd struct {
	World  string `arg:"" type:"path"`
	Size   string `enum:"demo,large" default:"demo" help:"demo or large."`
	Scale  int    `default:"1" help:"Multiply the size."`
	Apps   string `default:"all" help:"A comma list of the apps to invent data for."`
	Packed bool   `help:"Put all messages into one file, and all notes into another."`
}

func (c generateCmd) Run() error {
	return daemon.Generate(daemon.Invention{World: c.World, Apps: c.Apps, Large: c.Size == "large", Packed: c.Packed, Scale: c.Scale})
}

func control(dir, command string, args ...string) error {
	status, err := relay.Ask(dir, command, args)
	if status != 0 && err == nil {
		os.Exit(status)
	}
	return err
}

func main() {
	relay.StandIn()
	if len(os.Args) == 5 && os.Args[1] == "set" {
		os.Args = slices.Insert(os.Args, 2, "--") // a value such as -1h is no flag
	}
	var cli struct {
		Play     playCmd     `cmd:"" help:"Serve MCP on stdio from a new machine with the demo world, and delete it afterwards."`
		Boot     bootCmd     `cmd:"" help:"Start a machine in the background, and return when it is ready."`
		Exec     execCmd     `cmd:"" help:"Run a command as the machine's user."`
		Add      addCmd      `cmd:"" help:"Merge more data in, as a sync would."`
		Set      setCmd      `cmd:"" help:"Set a switch. An unknown key lists them all."`
		Wait     waitCmd     `cmd:"" help:"Let time pass awake, and return once the agents have done what they would in it."`
		Menu     menuCmd     `cmd:"" help:"List what is in the menu bar, or click an item."`
		Stats    queryCmd    `cmd:"" help:"Print the counts since boot as JSON."`
		Dump     queryCmd    `cmd:"" help:"Print every app's state as JSON."`
		Generate generateCmd `cmd:"" help:"Invent a world, dated around today."`
		Shutdown queryCmd    `cmd:"" help:"End every process that the machine started."`
	}
	line := kong.Parse(&cli, kong.Name("kairos-sim"), kong.Description("A simulated Mac."))
	line.FatalIfErrorf(line.Run())
}
