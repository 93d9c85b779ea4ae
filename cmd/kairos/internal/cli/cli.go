// Package cli is the command line: a file for each group of commands.
package cli

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/alecthomas/kong"

	"kairos/cmd/kairos/internal/agents"
	"kairos/cmd/kairos/internal/client"
	"kairos/shared/connections"
	"kairos/shared/fault"
	"kairos/shared/paths"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
)

type commands struct {
	MCP       mcpCmd       `cmd:"" name:"mcp" help:"Serve MCP over stdio. This is what a client starts."`
	Call      callCmd      `cmd:"" help:"Call one tool, and print its result as JSON."`
	Install   installCmd   `cmd:"" help:"Install or upgrade Kairos, or change its settings."`
	MusicLog  musicLogCmd  `cmd:"" help:"Take a snapshot for the play log, or show how it stands."`
	Restart   restartCmd   `cmd:"" help:"Restart the agents, or one."`
	Uninstall uninstallCmd `cmd:"" help:"Remove Kairos."`
	Permit    permitCmd    `cmd:"" hidden:""`
	Agent     agentCmd     `cmd:"" help:"Run one agent. This is what launchd starts."`
}

// session is what every command is run with.
type session struct {
	context.Context
	home paths.Home
}

// terminal is the client of the commands for people. Close it after use.
func (s session) terminal() *client.Client { return client.New(s.home, connections.Terminal) }

// Run carries out a command line and returns the exit status.
func Run(args []string) int {
	syscall.Umask(0o077)
	parser := kong.Must(&commands{}, kong.Name("kairos"), kong.ConfigureHelp(kong.HelpOptions{NoExpandSubcommands: true}),
		kong.Description("Careful access to Calendar, Reminders, Contacts, Notes, Mail and Music for MCP clients."))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	line, err := parser.Parse(args)
	if err != nil {
		err = fault.New(fault.InvalidInput, "%v", err).WithFix("See `kairos --help`, or add --help to the command.")
	} else {
		err = line.Run(session{context.Background(), paths.Current()})
	}
	if err == nil {
		return 0
	}
	failure := fault.From(err)
	fmt.Fprintf(os.Stderr, "kairos: %s\n%s\n", plain.Visible(failure.Message), plain.Visible(failure.Fix))
	return failure.Code.ExitStatus()
}

// asJSON is embedded in the commands that print for people.
type asJSON struct {
	JSON bool `help:"Print JSON."`
}

// print prints value as JSON if that was asked for, and else calls forPeople.
func (a asJSON) print(value any, forPeople func()) {
	if a.JSON {
		fmt.Printf("%s\n", rawjson.Of(value))
	} else {
		forPeople()
	}
}

type agentCmd struct {
	Name string `arg:""`
}

func (c agentCmd) Run() error { return agents.Run(c.Name) }
