package simtest

import (
	"context"
	"maps"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/fault"
)

// Args are a tool's arguments.
type Args map[string]any

// Client is the official Go MCP client, talking to a `kairos mcp`.
type Client struct {
	testing.TB
	Session *mcp.ClientSession
	// Progress receives the messages of progress notifications, while there is room.
	Progress chan string
}

// Client connects as claude, with more environment if given.
func (m *Mac) Client(env ...string) *Client {
	m.Helper()
	return m.Connect("claude", env...)
}

// Connect connects as the connection with that name.
func (m *Mac) Connect(connection string, env ...string) *Client {
	m.Helper()
	return m.Launch(env, "kairos", "mcp", "--connection", connection)
}

// Launch connects to any command that serves MCP.
func (m *Mac) Launch(env []string, command string, args ...string) *Client {
	m.Helper()
	cmd := m.Command(command, args...)
	cmd.Env = append(cmd.Env, env...)
	c := &Client{TB: m.TB, Progress: make(chan string, 100)}
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
		select {
		case c.Progress <- note.Params.Message:
		default:
		}
	}}
	var err error
	c.Session, err = mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options).Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() { _ = c.Session.Close() })
	return c
}

// For returns the client as a subtest must use it.
func (c *Client) For(tb testing.TB) *Client { return &Client{tb, c.Session, c.Progress} }

// Tools lists the names of the offered tools.
func (c *Client) Tools() []string {
	c.Helper()
	list, err := c.Session.ListTools(context.Background(), nil)
	if err != nil {
		c.Fatal(err)
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// Try calls a tool and returns its result, or its error as a result.
func (c *Client) Try(tool string, args Args) JSON {
	c.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: args}
	params.SetProgressToken(tool)
	result, err := c.Session.CallTool(context.Background(), params)
	if err != nil {
		c.Fatalf("%s: %v", tool, err)
	}
	answer := ParseResult(c.TB, tool, result.Content[0].(*mcp.TextContent).Text)
	if result.IsError != answer.Has("error") {
		c.Fatalf("%s: isError is %v for %s", tool, result.IsError, answer)
	}
	return answer
}

// Call calls a tool that must succeed.
func (c *Client) Call(tool string, args Args) JSON {
	c.Helper()
	result := c.Try(tool, args)
	if result.Has("error") {
		c.Fatalf("%s %.300v: %s", tool, args, result)
	}
	return result
}

// Fail calls a tool that must fail with this code, and returns the error.
func (c *Client) Fail(code fault.Code, tool string, args Args) JSON {
	c.Helper()
	result := c.Try(tool, args)
	if result.Text("error.code") != string(code) {
		c.Fatalf("%s %.300v: want %s, got %s", tool, args, code, result)
	}
	return result.Get("error")
}

// Confirmed returns the arguments with the confirmation of a preview.
func Confirmed(args Args, preview JSON) Args {
	confirmed := maps.Clone(args)
	confirmed["confirmation"] = preview.Text("confirmation")
	return confirmed
}

// Finish follows the continue of a plan's result to its end.
func (c *Client) Finish(tool string, result JSON) JSON {
	c.Helper()
	if tool != "kairos_undo" {
		tool = "kairos_apply"
	}
	for result.Has("continue") && !result.Has("confirmation") {
		result = c.Try(tool, Args{"continue": result.Text("continue")})
	}
	return result
}

// TryDo makes a write, agreeing to its preview if there is one. It may fail.
func (c *Client) TryDo(tool string, args Args) JSON {
	c.Helper()
	result := c.Finish(tool, c.Try(tool, args))
	if result.Has("confirmation") {
		return c.Finish(tool, c.Try(tool, Confirmed(args, result)))
	}
	return result
}

// Do is TryDo for a write that must succeed.
func (c *Client) Do(tool string, args Args) JSON {
	c.Helper()
	result := c.TryDo(tool, args)
	if result.Has("error") {
		c.Fatalf("%s %.300v: %s", tool, args, result)
	}
	return result
}

// Undo takes back the write that gave this result.
func (c *Client) Undo(done JSON) JSON {
	c.Helper()
	return c.Do("kairos_undo", Args{"id": done.Text("activity_id")})
}

// Status is how the journal lists a change.
func (c *Client) Status(activityID string) string {
	c.Helper()
	return c.Try("kairos_activity", Args{"limit": 1000}).Get("changes").Where("id", activityID).Text("status")
}
