package client

import (
	"bytes"
	"os"
	"slices"

	"kairos/shared/api/front"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// offered is a list of tools, with the files that it follows from. `kairos mcp` asks for the list
// every second, and parsing them each time would keep its heap at twice the size.
type offered struct {
	files [][]byte
	tools []tool.Def
}

// policyFiles gives the content of the files that decide which tools are offered.
func (c *Client) policyFiles() (contents [][]byte) {
	paths := []string{c.Home.Settings(), c.Home.Connections()}
	if c.remoteKey != "" {
		paths = append(paths, c.Home.RemoteAccess())
	}
	for _, path := range paths {
		content, _ := os.ReadFile(path) // the policy explains a file that cannot be read
		contents = append(contents, content)
	}
	return contents
}

// Tools lists the connection's tools without the bus. While the files cannot be read, that is
// health alone. The list must not be changed.
func (c *Client) Tools() ([]tool.Def, error) {
	files := c.policyFiles()
	if last := c.offered.Load(); last != nil && slices.EqualFunc(last.files, files, bytes.Equal) {
		return last.tools, nil
	}
	policy, err := c.TolerantPolicy()
	if err != nil {
		health, _ := catalog.Find(front.HealthTool)
		return []tool.Def{health}, err
	}
	tools := catalog.Offered(policy.Rights, policy.AskForRights)
	c.offered.Store(&offered{files, tools})
	return tools, nil
}
