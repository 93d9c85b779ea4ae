package client

import (
	"context"
	"net"
	"strings"
	"time"

	"kairos/shared/api/front"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

// AwaitAgents waits until each of the agents answers.
func (c *Client) AwaitAgents(ctx context.Context, agents []string, patience time.Duration) error {
	for giveUp := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		reports, err := Ask(ctx, c, front.Status, front.StatusRequest{Agents: agents})
		var silent []string
		for _, report := range reports {
			if report.Presence == nil {
				silent = append(silent, "kairos."+report.Name)
			}
		}
		if silent != nil {
			err = fault.New(fault.Unavailable, "No answer came from %s.", strings.Join(silent, ", ")).WithFix("`kairos logs` may show why.")
		}
		if err == nil || time.Now().After(giveUp) || ctx.Err() != nil {
			return err
		}
	}
}

// BusAnswers reports whether a bus greets on the socket.
func BusAnswers(home paths.Home) bool {
	conn, err := net.DialTimeout("unix", home.Socket(), time.Second)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, err = conn.Read(make([]byte, 1))
	return err == nil
}
