//go:build !darwin || sim

package program

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

// Simulated is true in builds that look for the simulated Mac's programs on PATH.
const Simulated = true

// path accepts only a link to the simulator, so that a test can never reach a real app.
func (p Program) path() string {
	name := filepath.Base(string(p))
	found, _ := exec.LookPath(name)
	if target, _ := filepath.EvalSymlinks(found); filepath.Base(target) != "kairos-sim" {
		return "/no simulated Mac on PATH/" + name
	}
	return found
}

// timeLimit lets the simulator enforce the deadline on its virtual clock.
func timeLimit(ctx context.Context) []string {
	deadline, ok := ctx.Deadline()
	if !ok {
		return nil
	}
	return []string{fmt.Sprintf("SIM_TIME_LIMIT_MS=%d", time.Until(deadline).Milliseconds())}
}
