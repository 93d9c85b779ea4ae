package install

import (
	"context"
	"errors"
	"os"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/launchd"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
)

// AddAgent installs and starts an optional agent. If it does not come up, it is removed again.
func AddAgent(ctx context.Context, home paths.Home, agent launchd.Agent) error {
	plist, err := agent.Plist(home)
	if err == nil {
		_, err = agentKey(agent).Ensure(home)
	}
	if err == nil {
		err = replaceFile(agent.PlistPath(home), plist)
	}
	if err == nil {
		err = launchd.Reload(ctx, home, agent)
	}
	if err == nil {
		terminal := client.New(home, connections.Terminal)
		defer terminal.Close()
		err = terminal.AwaitAgents(ctx, []string{string(agent)}, 15*time.Second)
	}
	if err != nil {
		// The first error is the one to tell.
		_ = errors.Join(launchd.Unload(ctx, agent), os.RemoveAll(agent.PlistPath(home)), agentKey(agent).Remove(home))
	}
	return err
}
