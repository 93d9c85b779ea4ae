package client

import (
	"context"
	"encoding/json"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
)

// CallToTheEnd is Call that goes on for as long as a plan runs out of time, and tells goingOn each time.
func (c *Client) CallToTheEnd(ctx context.Context, name string, arguments json.RawMessage, goingOn func()) (json.RawMessage, error) {
	for {
		raw, err := c.Call(ctx, name, arguments)
		var standing result.Standing
		if err != nil || json.Unmarshal(raw, &standing) != nil || standing.Continue == "" {
			return raw, err
		}
		goingOn()
		arguments = rawjson.Of(result.Standing{Continue: standing.Continue})
	}
}
