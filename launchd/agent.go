// Package launchd knows how macOS runs Kairos: the app bundle, the agents' plists, and launchctl.
package launchd

import (
	"os"
	"slices"
	"strings"

	"howett.net/plist"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool/catalog"
)

// Agent is the short name of a launchd agent, such as "calendar".
type Agent string

const labelPrefix = "kairos."

// Agents lists those that an installation with these apps has.
func Agents(apps []string) []Agent {
	agents := []Agent{wire.Bus, wire.Journal, wire.Front}
	for _, name := range catalog.Workers(apps) {
		agents = append(agents, Agent(name))
	}
	return agents
}

// optional agents are installed by a command of their own, and an upgrade keeps them.
var optional = []Agent{wire.Remote, wire.Menu}

// All lists every agent that there is.
func All() []Agent { return append(Agents(access.Apps), optional...) }

// Wanted is Agents, with the optional ones that are installed.
func Wanted(home paths.Home, apps []string) []Agent {
	kept := list.Common(Installed(home), optional)
	return append(Agents(apps), kept...)
}

// Installed lists the agents that have a plist.
func Installed(home paths.Home) []Agent {
	var agents []Agent
	for _, agent := range All() {
		if _, err := os.Stat(agent.PlistPath(home)); err == nil {
			agents = append(agents, agent)
		}
	}
	return agents
}

// ParseAgent accepts an agent's name with or without its prefix.
func ParseAgent(name string) (Agent, error) {
	agent := Agent(strings.TrimPrefix(strings.ToLower(name), labelPrefix))
	if all := All(); !slices.Contains(all, agent) {
		return "", fault.New(fault.InvalidInput, "There is no agent called %s.", safetext.Quote(name)).WithFix("Use one of: %s.", strings.Join(Names(all), ", "))
	}
	return agent, nil
}

// Names converts agents to text.
func Names(agents []Agent) []string {
	names := make([]string, len(agents))
	for i, agent := range agents {
		names[i] = string(agent)
	}
	return names
}

// Label is the agent's name in launchd.
func (a Agent) Label() string { return labelPrefix + string(a) }

// PlistPath is where launchd finds the agent at login.
func (a Agent) PlistPath(home paths.Home) string {
	return home.Join("Library/LaunchAgents", a.Label()+".plist")
}

type job struct {
	Label                       string
	ProgramArguments            []string
	AssociatedBundleIdentifiers []string
	KeepAlive                   bool
	ThrottleInterval            int
	ExitTimeOut                 int
	ProcessType                 string
	LimitLoadToSessionType      string
	Umask                       int
	StandardErrorPath           string
}

// Plist is the agent's job.
func (a Agent) Plist(home paths.Home) ([]byte, error) {
	arguments := []string{home.Binary(MainProgram), "agent", string(a)}
	if a == wire.Bus {
		arguments = []string{home.Binary(BusProgram)}
	}
	return plist.MarshalIndent(job{
		Label: a.Label(), ProgramArguments: arguments, AssociatedBundleIdentifiers: []string{BundleID},
		KeepAlive: true,
		// By default launchd would wait up to 10 s before it restarts a crashed agent.
		ThrottleInterval: 1,
		// Long enough for a write to finish.
		ExitTimeOut: exitSeconds,
		// Any other type is throttled, its osascript children too.
		ProcessType: "Interactive",
		// Prompts and dialogs need the graphical login.
		LimitLoadToSessionType: "Aqua",
		Umask:                  0o077,
		StandardErrorPath:      home.Logs(string(a) + ".crash.log"),
	}, plist.XMLFormat, "\t")
}
