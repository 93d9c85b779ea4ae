// Package cli is the command line: a file for each group of commands.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"kairos/cmd/kairos/internal/agents"
	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/text/safetext"
	"kairos/shared/version"
)

type commands struct {
	MCP      mcpCmd      `cmd:"" group:"Use" name:"mcp" help:"Serve MCP over stdio. This is what a client starts."`
	Day      dayCmd      `cmd:"" group:"Use" help:"Show a day: events, reminders, mail and more."`
	Search   searchCmd   `cmd:"" group:"Use" help:"Search all apps."`
	Call     callCmd     `cmd:"" group:"Use" help:"Call one tool, and print its result as JSON."`
	Tools    toolsCmd    `cmd:"" group:"Use" help:"List the tools, or explain one."`
	Activity activityCmd `cmd:"" group:"Use" help:"Show changes and refusals by day."`
	Undo     undoCmd     `cmd:"" group:"Use" help:"Take a change back."`
	Index    indexCmd    `cmd:"" group:"Use" help:"Put the text of mail into the index now."`
	MusicLog musicLogCmd `cmd:"" group:"Use" help:"Take a snapshot for the play log, or show how it stands."`

	Connect    connectCmd    `cmd:"" group:"Rights" help:"Set up a client, with a connection of its own."`
	Disconnect disconnectCmd `cmd:"" group:"Rights" help:"Remove a client's entry and its connection."`
	Connection connectionCmd `cmd:"" group:"Rights" help:"Add connections, and grant or revoke their rights."`
	Remote     remoteCmd     `cmd:"" group:"Rights" help:"Let clients elsewhere reach Kairos through your own tunnel."`
	Pause      pauseCmd      `cmd:"" group:"Rights" help:"Refuse every call, until resume."`
	Resume     resumeCmd     `cmd:"" group:"Rights" help:"End a pause."`

	Health     healthCmd     `cmd:"" group:"Care" help:"Check everything, and say how to fix what is wrong."`
	Status     statusCmd     `cmd:"" group:"Care" help:"Show what Kairos may do, and its agents."`
	Logs       logsCmd       `cmd:"" group:"Care" help:"Show the end of the logs."`
	Restart    restartCmd    `cmd:"" group:"Care" help:"Restart the agents, or one."`
	Selftest   selftestCmd   `cmd:"" group:"Care" help:"Try Kairos' scripts on this Mac, in test items of its own."`
	Install    installCmd    `cmd:"" group:"Care" help:"Install or upgrade Kairos, or change its settings."`
	Uninstall  uninstallCmd  `cmd:"" group:"Care" help:"Remove Kairos."`
	Completion completionCmd `cmd:"" group:"Care" help:"Print the completion script for bash, zsh or fish."`
	Version    versionCmd    `cmd:"" group:"Care" help:"Print the version."`

	Agent     agentCmd     `cmd:"" hidden:""`
	Permit    permitCmd    `cmd:"" hidden:""`
	Complete  completeCmd  `cmd:"" hidden:""`
	Extension extensionCmd `cmd:"" hidden:""`
}

const description = `Careful access to Calendar, Reminders, Contacts, Notes, Mail and Music for MCP clients.

Examples:

	kairos day
	kairos search lease
	kairos install --write calendar,reminders
	kairos connect cursor
	kairos undo`

// errReported ends a command with status 1 when its output has said why.
var errReported = errors.New("reported")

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
	err := run(args)
	if err == nil {
		return 0
	}
	if errors.Is(err, errReported) {
		return 1
	}
	failure := fault.From(err)
	screen.Fprintf(os.Stderr, "kairos: %s\n%s\n", safetext.Visible(failure.Message), safetext.Visible(screen.Addressed(failure.Fix)))
	return failure.Code.ExitStatus()
}

func run(args []string) error {
	if err := program.CheckMac(); err != nil {
		return err
	}
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	case args[0] == "--version":
		args[0] = "version"
	}
	line, err := newParser().Parse(args)
	if wrong, ok := errors.AsType[*kong.ParseError](err); ok {
		// This is as much of the command as was understood.
		command := cmp.Or(wrong.Context.Selected(), wrong.Context.Model.Node)
		return fault.New(fault.InvalidInput, "%v", err).WithFix("See `%s --help`.", command.FullPath())
	}
	if err != nil {
		return err
	}
	return line.Run(session{context.Background(), paths.Current()})
}

func newParser() *kong.Kong {
	return kong.Must(&commands{}, kong.Name("kairos"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{NoExpandSubcommands: true, Compact: true}),
		kong.Vars{"apps": strings.Join(access.Apps, ", "), "writable_apps": strings.Join(access.WritableApps, ", ")})
}

// agentCmd is what launchd starts.
type agentCmd struct {
	Name string `arg:""`
}

func (c agentCmd) Run() error { return agents.Run(c.Name) }

type versionCmd struct{ asJSON }

func (c versionCmd) Run(session) error {
	c.print(struct {
		Version string `json:"version"`
	}{version.Number}, func() { fmt.Println("kairos", version.Number) })
	return nil
}
