// Command kairos is the MCP server, the command line, and every agent but the bus.
package main

import (
	"os"

	"kairos/cmd/kairos/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:])) }
