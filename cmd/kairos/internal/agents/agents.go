// Package agents is the one place that knows every service.
package agents

import (
	"kairos/services/calendar"
	"kairos/services/contacts"
	"kairos/services/front"
	"kairos/services/journal"
	"kairos/services/mail"
	"kairos/services/music"
	"kairos/services/musiclog"
	"kairos/services/notes"
	"kairos/services/reminders"
	"kairos/shared/agent"
	"kairos/shared/catalog"
	"kairos/shared/fault"
	"kairos/shared/wire"
	"kairos/shared/worker"
)

// Workers describes the agents that serve an app's tools.
func Workers() []worker.Service {
	return []worker.Service{
		calendar.New(), reminders.New(), contacts.New(), notes.New(), mail.New(), music.New(), musiclog.New(),
	}
}

// Catalog is the catalogue as the services declare it now.
func Catalog() []catalog.Agent {
	var all []catalog.Agent
	for _, service := range Workers() {
		all = append(all, service.Catalog())
	}
	return append(all, front.Catalog())
}

// Run runs the agent with that name until it is told to stop.
func Run(name string) error {
	switch name {
	case wire.Front:
		return agent.Run(name, front.Serve)
	case wire.Journal:
		return agent.Run(name, journal.Serve)
	}
	for _, service := range Workers() {
		if service.Name == name {
			return agent.Run(name, service.Serve)
		}
	}
	return fault.New(fault.InvalidInput, "There is no agent called %q in this program.", name).WithFix("launchd starts the agents; `kairos status` lists them.")
}
