package client

import (
	"context"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/gate"
)

// AwaitAgents waits until each of the agents answers.
func (c *Client) AwaitAgents(ctx context.Context, agents []string, patience time.Duration) error {
	for giveUp := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		reports, err := Ask(ctx, c, gate.Survey, gate.SurveyRequest{Agents: agents})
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
