// Package catalog lists every tool without linking or asking the agents that serve them.
// `make generate` writes tools.json from the services' declarations.
package catalog

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// Agent is what one agent offers.
type Agent struct {
	Name string `json:"name"`
	App  string `json:"app"`
	// Limits are sentences for kairos_help about what cannot be done, and why.
	Limits []string   `json:"limits"`
	Tools  []tool.Def `json:"tools"`
	// Answers names the operations with which the agent serves the cross-app tools.
	Answers []string `json:"answers,omitempty"`
	IDs     IDs      `json:"ids,omitzero"`
	// WriteTime is about how long a write of one item takes, if that is over a second.
	WriteTime time.Duration `json:"write_time,omitempty"`
}

// IDs is the shape of an app's ids, by which kairos_open finds the app.
type IDs struct {
	// Pattern is a regular expression that no other app's ids match.
	Pattern string `json:"pattern,omitempty"`
	// Others says that an id that matches no app's pattern may be this app's too.
	Others bool `json:"others,omitempty"`
}

// Fits reports whether the id matches the pattern.
func (ids IDs) Fits(id string) bool {
	return ids.Pattern != "" && regexp.MustCompile(ids.Pattern).MatchString(id)
}

//go:embed tools.json
var generated []byte

// Agents lists the agents that serve tools, in the order of the apps, with the front last.
var Agents = sync.OnceValue(func() (agents []Agent) {
	if err := json.Unmarshal(generated, &agents); err != nil {
		panic("catalog: " + err.Error())
	}
	apps := append(slices.Clone(access.Apps), tool.Own)
	slices.SortFunc(agents, func(a, b Agent) int {
		if a.App == b.App {
			return strings.Compare(a.Name, b.Name)
		}
		return slices.Index(apps, a.App) - slices.Index(apps, b.App)
	})
	return agents
})

// Tools lists every tool.
var Tools = sync.OnceValue(func() []tool.Def {
	var all []tool.Def
	for _, agent := range Agents() {
		all = append(all, agent.Tools...)
	}
	return all
})

// Offered lists the tools of a connection.
func Offered(rights access.Rights, asks bool) []tool.Def {
	return list.Keep(Tools(), func(def tool.Def) bool { return def.OfferedTo(rights, asks) })
}

// Find looks a tool up by name.
func Find(name string) (tool.Def, error) {
	for _, def := range Tools() {
		if def.Name == name {
			return def, nil
		}
	}
	return tool.Def{}, fault.New(fault.InvalidInput, "There is no tool called %s.", safetext.Quote(name)).
		WithFix("kairos_help and `kairos tools` list the tools.")
}

// AgentNamed gives the zero Agent for a name that serves no tools.
func AgentNamed(name string) Agent {
	for _, agent := range Agents() {
		if agent.Name == name {
			return agent
		}
	}
	return Agent{}
}

// Workers names the agents that these apps need, beside the bus, the front and the journal.
func Workers(apps []string) []string {
	var names []string
	for _, agent := range Agents() {
		if slices.Contains(apps, agent.App) {
			names = append(names, agent.Name)
		}
	}
	return names
}

// Answering lists the agents that serve this operation of the cross-app tools, in the order of the apps.
func Answering(operation string) []Agent {
	return list.Keep(Agents(), func(agent Agent) bool { return slices.Contains(agent.Answers, operation) })
}
