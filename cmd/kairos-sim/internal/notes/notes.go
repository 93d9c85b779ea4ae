// Package notes is a simulated app.
package notes

import (
	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
	"kairos/cmd/kairos-sim/internal/tools"
)

// App is the app's state.
type App struct{}

// Install adds the app to the host.
func Install(*mac.Mac, *jxa.Host, map[string]mac.Program, *tools.Opener) *App { return &App{} }

// Load implements mac.App.
func (*App) Load(mac.World) error { return nil }

// Dump implements mac.App.
func (*App) Dump() map[string]any { return nil }

// Generate invents the app's part of a world.
func Generate(mac.Generator) error { return nil }
