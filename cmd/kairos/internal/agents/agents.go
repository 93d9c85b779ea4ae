// Package agents is the one place that knows every service.
package agents

import (
	"context"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/install"
	"kairos/cmd/kairos/internal/mcpserver"
	"kairos/services/front"
	"kairos/services/journal"
	"kairos/services/remote"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
	"kairos/shared/worker/agent"
)

// Workers describes the agents that serve the apps.
func Workers() (all []worker.Service) {
	for _, name := range slices.Sorted(maps.Keys(workers)) {
		all = append(all, workers[name]())
	}
	return all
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
	case wire.Remote:
		return agent.Run(name, serveRemote)
	case wire.Menu:
		return agent.Run(name, serveMenu)
	}
	if service, ok := workers[name]; ok {
		return agent.Run(name, service().Serve)
	}
	return fault.New(fault.InvalidInput, "There is no agent called %q in this program.", name).WithFix("launchd starts the agents; `kairos status` lists them.")
}

// serveRemote gives the remote agent the very server that `kairos mcp` runs.
func serveRemote(ctx context.Context, home paths.Home) error {
	return remote.Serve(ctx, home, func(conn *wire.Conn, name, publicKey string) *mcp.Server {
		return mcpserver.WithoutSessions(mcpserver.BackendOf(client.NewRemote(home, conn, name, publicKey)))
	}, install.SwitchRemoteOff)
}
