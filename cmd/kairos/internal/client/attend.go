package client

import (
	"context"
	"os"
	"time"

	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/connections"
)

// Attend tells the front that a client is connected, until ctx ends, so that the workers get
// ready for it. It repeats that for a front that has restarted. Calls report what goes wrong.
func (c *Client) Attend(ctx context.Context) {
	env, err := connections.ReadEnvironment(os.LookupEnv)
	if err != nil {
		return
	}
	go c.keepAgentsRunning(ctx)
	for {
		_, _ = Ask(ctx, c, front.Attend, front.Attendance{PID: os.Getpid(), Environment: env})
		select {
		case <-ctx.Done():
			return
		case <-time.After(front.AttendEvery):
		}
	}
}

// keepAgentsRunning stands in for a launchd that starts jobs only on demand. A call starts the
// agents that it needs, but nobody calls the play log.
func (c *Client) keepAgentsRunning(ctx context.Context) {
	const every = 10 * time.Minute
	// The first look comes after the client's handshake, which launchctl would slow down.
	const first = time.Second
	var alarm clock.Alarm
	for looked := clock.Now().Add(first - every); ctx.Err() == nil; alarm.Wait(ctx, looked.Add(every), nil) {
		if !clock.Recent(looked, every) {
			looked = clock.Now()
			launchd.StartStopped(ctx, c.Home)
		}
	}
}
