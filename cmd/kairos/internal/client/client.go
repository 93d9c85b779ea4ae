// Package client is a connection's end of the front, for `kairos mcp` and the other commands.
package client

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// Client makes its link to the bus at first use.
type Client struct {
	Home paths.Home
	Name string
	// TakesPictures is set by a client that can show them.
	TakesPictures bool
	// ByUser is set by `kairos undo` and the menu, whose undos work during a pause.
	ByUser bool
	// remoteKey is set by NewRemote.
	remoteKey string

	// noted has the client's name written down once.
	noted sync.Once

	mu   sync.Mutex
	conn *wire.Conn
}

// New is the client of the connection with that name.
func New(home paths.Home, name string) *Client {
	return &Client{Home: home, Name: strings.ToLower(name)}
}

// Close ends the link.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn != nil {
		c.conn.Close()
		c.conn = nil
	}
}

// Policy is what the files say of this connection now. The front decides the same way.
func (c *Client) Policy() (connections.Policy, error) {
	env, err := c.environment()
	if err != nil {
		return connections.Policy{}, err
	}
	return connections.PolicyNamed(c.Home, c.Name, env)
}

// Tools lists the connection's tools without the bus. While the files cannot be read, that is health alone.
func (c *Client) Tools() ([]tool.Def, error) {
	policy, err := c.Policy()
	if err != nil {
		health, _ := catalog.Find(front.HealthTool)
		return []tool.Def{health}, err
	}
	return catalog.Offered(policy.Rights, policy.AskForRights), nil
}

// Views reports whether the settings allow views.
func (c *Client) Views() bool {
	settings, err := config.Load(c.Home)
	return err == nil && settings.Views
}

func (c *Client) link() (*wire.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A link that is down is made anew, rather than waiting for its next try.
	if c.remoteKey != "" || (c.conn != nil && c.conn.Connected()) {
		return c.conn, nil
	}
	if c.conn != nil {
		c.conn.Close()
	}
	var err error
	if c.conn, err = wire.Dial(c.Home, connections.Owner(c.Name)); err == nil {
		c.conn.Revive = launchd.Reviver(c.Home)
	}
	return c.conn, err
}

// Ask sends one operation to the front.
func Ask[In, Out any](ctx context.Context, c *Client, op wire.Op[In, Out], in In) (out Out, err error) {
	conn, err := c.link()
	if err == nil {
		out, err = op.Ask(ctx, conn, wire.Front, in)
	}
	// A missing installation or connection is the cause, where there is one.
	if conn == nil || fault.Is(err, fault.Unavailable) {
		if _, cause := c.Policy(); cause != nil {
			return out, cause
		}
	}
	return out, err
}

// Call runs a tool in the front.
func (c *Client) Call(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
	env, err := c.environment()
	if err != nil {
		return nil, err
	}
	env.Client, _ = ctx.Value(nameKey{}).(string)
	if len(arguments) > tool.MaxRequest {
		return nil, tool.ErrTooLarge
	}
	ctx, cancel := context.WithTimeout(ctx, front.CallTime)
	defer cancel()
	result, err := c.call(ctx, front.Request{Tool: name, Arguments: arguments, Environment: env, TakesPictures: c.TakesPictures, ByUser: c.ByUser})
	// Without the front's own answer, nobody can say that a write did not start.
	if wire.Unanswered(err) && writes(name) {
		return nil, fault.New(fault.OutcomeUnknown, "%s The change may have been made.", fault.From(err).Message).
			WithFix("Look at kairos_activity before trying again. A call with the same key is safe to repeat.")
	}
	return result, err
}

// writes reports whether there is such a tool, and it changes an app.
func writes(name string) bool {
	def, err := catalog.Find(name)
	return err == nil && def.Writes()
}
