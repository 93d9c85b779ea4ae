package agents

import (
	"context"
	"encoding/json"
	"slices"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/install"
	"kairos/launchd"
	"kairos/services/menu"
	"kairos/shared/api/change"
	"kairos/shared/api/front"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/remoteaccess"
)

// serveMenu gives the menu's agent the client and the checks that the commands use.
func serveMenu(ctx context.Context, home paths.Home) error {
	terminal := client.New(home, connections.Terminal)
	defer terminal.Close()
	terminal.ByUser = true
	return menu.Serve(ctx, home, menu.Kairos{
		Call: func(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
			return terminal.CallToTheEnd(ctx, tool, arguments, func() {})
		},
		History: func(ctx context.Context, filter change.Filter) (change.Listing, error) {
			return client.Ask(ctx, terminal, front.History, filter)
		},
		Check: func(ctx context.Context, withApps bool) health.Report {
			if withApps {
				return checkup.Run(ctx, terminal, nil)
			}
			return checkup.WithoutApps(ctx, terminal)
		},
		SetPause: terminal.SetPause,
		RemoteAddress: func() string {
			file, err := remoteaccess.Load(home)
			if err != nil || file.URL == "" || !slices.Contains(launchd.Installed(home), wire.Remote) {
				return ""
			}
			return file.Where()
		},
		SwitchRemoteOff: func(ctx context.Context) error { return install.SwitchRemoteOff(ctx, home) },
	})
}
