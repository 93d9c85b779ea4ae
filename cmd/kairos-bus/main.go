// Command kairos-bus is the bus agent. It is a binary of its own because linking
// nats-server makes a process wake every second.
package main

import (
	"fmt"
	"os"

	"kairos/services/bus"
	"kairos/shared/api/wire"
	"kairos/shared/worker/agent"
)

func main() {
	if len(os.Args) > 1 {
		fmt.Fprintln(os.Stderr, "kairos-bus takes no arguments: launchd starts it. See `kairos status`.")
		os.Exit(2)
	}
	if err := agent.Run(wire.Bus, bus.Serve); err != nil {
		fmt.Fprintln(os.Stderr, "kairos-bus:", err)
		os.Exit(1)
	}
}
