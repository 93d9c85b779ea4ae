// Package install puts Kairos on a Mac, upgrades it and removes it.
package install

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/launchd"
	"kairos/shared/config"
	"kairos/shared/connections"
	"kairos/shared/keys"
	"kairos/shared/paths"
)

// Run installs the programs in source with these settings.
func Run(ctx context.Context, home paths.Home, source string, settings config.Settings) error {
	agents := launchd.Agents(settings.Apps)
	for _, folder := range []string{home.Data("run"), home.Logs(), filepath.Dir(agents[0].PlistPath(home))} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
	}
	text, err := settings.Render(nil)
	if err != nil {
		return err
	}
	if err := os.WriteFile(home.Settings(), text, 0o600); err != nil {
		return err
	}
	err = connections.Update(home, func(file *connections.File) error {
		for _, name := range []string{connections.Claude, connections.Terminal} {
			added, err := file.Add(home, name)
			if err != nil {
				return err
			}
			added.GrantEverything()
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := launchd.Bundle(home.Bundle()).Build(ctx, source, "", "-"); err != nil {
		return err
	}
	for _, agent := range agents {
		if _, err := (keys.Owner{Kind: keys.Agent, Name: string(agent)}).Ensure(home); err != nil {
			return err
		}
		plist, err := agent.Plist(home)
		if err != nil {
			return err
		}
		if err := os.WriteFile(agent.PlistPath(home), plist, 0o600); err != nil {
			return err
		}
		if err := agent.Load(ctx, home); err != nil {
			return err
		}
	}
	terminal := client.New(home, connections.Terminal)
	defer terminal.Close()
	if err := terminal.AwaitAgents(ctx, launchd.Names(agents), 30*time.Second); err != nil {
		return err
	}
	return setUpApps(ctx, home, settings, os.Stdout)
}
