//go:build darwin && !sim

package program

import "context"

// Simulated is false in a macOS release build, which runs programs from fixed paths only:
// they inherit Kairos' permissions.
const Simulated = false

func (p Program) path() string { return string(p) }

func timeLimit(context.Context) []string { return nil }
