//go:build !darwin || sim

package program

import (
	"context"
	"fmt"
	"path/filepath"
	"time"
)

// Simulated is true in builds that look for the simulated Mac's programs on PATH.
const Simulated = true

// path accepts only a link to the simulator, so that a test can never reach a real app.
func (p Program) path() string {
	if path, found := p.standIn(); found {
		return path
	}
	return "/no simulated Mac on PATH/" + filepath.Base(string(p))
}

// timeLimit lets the simulator enforce the deadline on its virtual clock.
func timeLimit(ctx context.Context) []string {
	deadline, ok := ctx.Deadline()
	if !ok {
		return nil
	}
	return []string{fmt.Sprintf("SIM_TIME_LIMIT_MS=%d", time.Until(deadline).Milliseconds())}
}
