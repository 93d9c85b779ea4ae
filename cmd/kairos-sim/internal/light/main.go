// Command light is the part of kairos-sim that only talks to a running machine: the stand-ins,
// and `COMMAND DIR ARGUMENTS`, unchecked. Tests start it tens of thousands of times, and it
// starts in a quarter of the time of the whole. Kairos accepts it only under the name kairos-sim.
package main

import (
	"fmt"
	"os"

	"kairos/cmd/kairos-sim/internal/relay"
)

func main() {
	relay.StandIn()
	status, err := relay.Ask(os.Args[2], os.Args[1], os.Args[3:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}
