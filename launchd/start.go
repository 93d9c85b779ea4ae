package launchd

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"kairos/shared/macos/paths"
)

// launchd can enter a mode in which it starts jobs only on demand, for instance while a system
// update waits. KeepAlive does nothing then, and kickstart is the demand.

// StartStopped starts the agents that are loaded and have no process, and returns those.
func StartStopped(ctx context.Context, home paths.Home) (started []Agent) {
	loaded, _ := Loaded(ctx) // health reports a launchctl that fails
	for _, agent := range All() {
		if job, isLoaded := loaded[agent]; !isLoaded || job.PID != 0 {
			continue
		}
		if err := agent.start(ctx, home); err != nil {
			slog.Warn("an agent was not started", "agent", agent, "why", err)
		} else {
			started = append(started, agent)
		}
	}
	return started
}

// Reviver is for wire.Conn.Revive.
func Reviver(home paths.Home) func(ctx context.Context, agent string) bool {
	return func(ctx context.Context, agent string) bool {
		StartStopped(ctx, home)
		_, err := Agent(agent).control(ctx, "print")
		return err == nil
	}
}

// start leaves an agent alone that runs already.
func (a Agent) start(ctx context.Context, home paths.Home) error {
	heldBack := a.isHeldBack(ctx)
	if _, err := a.control(ctx, "kickstart"); err != nil {
		return err
	}
	if heldBack {
		a.markOnDemand(ctx, home)
	}
	return nil
}

// isHeldBack looks for a while, since any job can be pending for a moment.
func (a Agent) isHeldBack(ctx context.Context) bool {
	for range 4 {
		out, _ := a.control(ctx, "print")
		if !strings.Contains(string(out), "pended nondemand spawn") || !strings.Contains(string(out), "state = not running") {
			return false
		}
		time.Sleep(pollEvery)
	}
	return true
}

// onDemandMark names the last process that had to be demanded. The mode can last until the user
// logs out, and so the mark counts while that process lives.
func onDemandMark(home paths.Home) string { return home.Data("run", "on-demand") }

func (a Agent) markOnDemand(ctx context.Context, home paths.Home) {
	for range 20 {
		if loaded, _ := Loaded(ctx); loaded[a].PID != 0 {
			_ = os.WriteFile(onDemandMark(home), fmt.Appendln(nil, a, loaded[a].PID), 0o600) // it serves only a warning
			return
		}
		time.Sleep(pollEvery)
	}
}

// StartsOnlyOnDemand reports whether launchd was found in that mode since the user logged in.
func StartsOnlyOnDemand(ctx context.Context, home paths.Home) bool {
	var agent Agent
	var pid int
	mark, _ := os.ReadFile(onDemandMark(home))
	if _, err := fmt.Sscan(string(mark), &agent, &pid); err != nil {
		return false
	}
	loaded, _ := Loaded(ctx)
	return loaded[agent].PID == pid
}
