package client

import (
	"bytes"
	"os"

	"kairos/shared/api/front"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// offered is a list of tools, with the files that it follows from. `kairos mcp` asks for the list
// every second, and parsing them each time would keep its heap at twice the size.
type offered struct {
	settings, connections []byte
	tools                 []tool.Def
}

// Tools lists the connection's tools without the bus. While the files cannot be read, that is
// health alone. The list must not be changed.
func (c *Client) Tools() ([]tool.Def, error) {
	// The policy explains a file that cannot be read.
	settings, _ := os.ReadFile(c.Home.Settings())
	connections, _ := os.ReadFile(c.Home.Connections())
	if last := c.offered.Load(); last != nil && bytes.Equal(last.settings, settings) && bytes.Equal(last.connections, connections) {
		return last.tools, nil
	}
	policy, err := c.TolerantPolicy()
	if err != nil {
		health, _ := catalog.Find(front.HealthTool)
		return []tool.Def{health}, err
	}
	tools := catalog.Offered(policy.Rights, policy.AskForRights)
	c.offered.Store(&offered{settings, connections, tools})
	return tools, nil
}
