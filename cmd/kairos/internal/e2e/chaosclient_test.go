package e2e

import (
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/simtest"
)

// call is how one client reaches Kairos.
type call func(tool string, arguments args) simtest.JSON

func (c *chaos) openRemote() {
	c.Kairos("connection", "add", "phone")
	for _, app := range access.Apps {
		c.Kairos("connection", "grant", "phone", app, "all", "all")
	}
	c.remoteToken = c.RemoteToken("phone")
	c.Kairos("remote", "allow-writes", "phone")
}

// fromAfar connects for each call, and takes a remote agent that is down for an error like any other.
func (c *chaos) fromAfar() call {
	web := &http.Client{Transport: simtest.Bearer{Next: c.Tunnel(), Token: c.remoteToken}}
	client := mcp.NewClient(&mcp.Implementation{Name: "chaos", Version: "1"}, nil)
	return func(tool string, arguments args) simtest.JSON {
		down := simtest.ParseResult(c.TB, tool, `{"error":{"code":"unavailable"}}`)
		transport := &mcp.StreamableClientTransport{Endpoint: simtest.RemoteURL + "/mcp", HTTPClient: web, DisableStandaloneSSE: true, MaxRetries: -1}
		session, err := client.Connect(c.Context(), transport, nil)
		if err != nil {
			return down
		}
		defer session.Close()
		result, err := session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			return down
		}
		return simtest.ParseResult(c.TB, tool, result.Content[0].(*mcp.TextContent).Text)
	}
}

// choose picks a client's next call.
func (c *chaos) choose(random *rand.Rand, undoable *[]string) (tool string, arguments args) {
	switch roll := random.IntN(10); {
	case roll == 0:
		return []string{"kairos_day", "kairos_activity", "contacts_search", "music_top", "notes_list", "mail_search"}[random.IntN(6)], nil
	case roll == 1:
		var steps []args
		for range 2 + random.IntN(5) {
			tool, arguments = c.write(random)
			steps = append(steps, args{"tool": tool, "arguments": arguments})
		}
		return "kairos_apply", args{"steps": steps}
	case roll < 4 && len(*undoable) > 0:
		count := min(len(*undoable), 1+random.IntN(2))
		ids := (*undoable)[:count]
		*undoable = (*undoable)[count:]
		return "kairos_undo", args{"ids": ids}
	}
	return c.write(random)
}

// work is one client. It repeats a write that has a key, as a model would after an error.
func (c *chaos) work(ask call, random *rand.Rand, stop *atomic.Bool) {
	var undoable []string
	for !stop.Load() {
		tool, arguments := c.choose(random, &undoable)
		for range 3 {
			result := c.carryOut(ask, tool, arguments)
			code := fault.Code(result.Text("error.code"))
			if id := result.Text("activity_id"); id != "" && tool != "kairos_undo" {
				undoable = append(undoable, id)
			}
			if code == fault.Unavailable {
				time.Sleep(20 * time.Millisecond)
				continue
			}
			c.answered.Add(1)
			if code == "" || arguments["key"] == nil {
				break
			}
		}
	}
}

// carryOut agrees to a preview, and follows a plan to its end. It repeats a continue whose answer was lost.
func (c *chaos) carryOut(ask call, tool string, arguments args) simtest.JSON {
	isPlan := tool == "kairos_apply" || tool == "kairos_undo"
	for lost := 0; ; {
		result := ask(tool, arguments)
		c.noteTold(tool, result)
		code := fault.Code(result.Text("error.code"))
		switch {
		case result.Has("confirmation") && isPlan:
			arguments = args{"confirmation": result.Text("confirmation")}
		case result.Has("confirmation"):
			arguments = simtest.Confirmed(arguments, result)
		case isPlan && result.Has("continue"):
			c.continued.Add(1)
			arguments = args{"continue": result.Text("continue")}
		case arguments["continue"] != nil && lost < 20 && (code == fault.Unavailable || code == fault.OutcomeUnknown):
			lost++
			time.Sleep(50 * time.Millisecond)
		default:
			return result
		}
	}
}

// noteTold records what a result says of each change, for the audit.
func (c *chaos) noteTold(tool string, result simtest.JSON) {
	note := func(done string, failure simtest.JSON) {
		if done != "" {
			c.told.Store(done, "done")
		}
		if id := failure.Text("activity_id"); id != "" && failure.Text("code") != string(fault.OutcomeUnknown) {
			c.told.Store(id, "failed")
		}
	}
	untyped := simtest.Parse(c.TB, result.String())
	note(untyped.Text("activity_id"), untyped.Get("error"))
	if path := map[string]string{"kairos_apply": "steps", "kairos_undo": "result.steps"}[tool]; path != "" && untyped.Has(path) {
		for _, step := range untyped.Items(path) {
			note(step.Text("result.activity_id"), step.Get("error"))
		}
	}
}
