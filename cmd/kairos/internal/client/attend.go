package client

import (
	"context"
	"os"
	"time"

	"kairos/shared/api/front"
	"kairos/shared/policy/connections"
)

// Attend tells the front that a client is connected, until ctx ends, so that the workers get
// ready for it. It repeats that for a front that has restarted. Calls report what goes wrong.
func (c *Client) Attend(ctx context.Context) {
	env, err := connections.ReadEnvironment(os.LookupEnv)
	if err != nil {
		return
	}
	for {
		_, _ = Ask(ctx, c, front.Attend, front.Attendance{PID: os.Getpid(), Environment: env})
		select {
		case <-ctx.Done():
			return
		case <-time.After(front.AttendEvery):
		}
	}
}
