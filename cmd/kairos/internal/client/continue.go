package client

import (
	"context"
	"encoding/json"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
)

// CallToTheEnd is Call that goes on for as long as a plan runs out of time, and tells goingOn each time.
// It joins the parts of a preview.
func (c *Client) CallToTheEnd(ctx context.Context, name string, arguments json.RawMessage, goingOn func()) (json.RawMessage, error) {
	var earlier result.Preview
	for {
		raw, err := c.Call(ctx, name, arguments)
		if err != nil {
			return nil, err
		}
		var answer result.Preview
		_ = json.Unmarshal(raw, &answer) // another result need not fit, and shares only continue
		if answer.Parts == 0 {
			if answer.Continue == "" {
				return raw, nil
			}
			goingOn()
		} else {
			earlier = answer.After(earlier)
			if answer.Continue == "" {
				return rawjson.Of(earlier), nil
			}
		}
		arguments = rawjson.Of(result.Standing{Continue: answer.Continue})
	}
}
