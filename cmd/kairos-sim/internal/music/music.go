// Package music is a simulated app.
package music

import (
	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
)

// App is the app's state.
type App struct{}

// Install adds the app to the host.
func Install(*mac.Mac, *jxa.Host) *App { return &App{} }

// Load implements mac.App.
func (*App) Load(mac.World) error { return nil }

// Dump implements mac.App.
func (*App) Dump() map[string]any { return nil }

// Generate invents the app's part of a world.
func Generate(mac.Generator) error { return nil }
