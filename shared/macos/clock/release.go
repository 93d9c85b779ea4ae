//go:build darwin && !sim

package clock

import "time"

func setting() (offset time.Duration, zone string) { return 0, systemZone() }

// simulatorLink does nothing on a Mac.
type simulatorLink struct{}

func (simulatorLink) resting(time.Time) <-chan struct{} { return nil }
func (simulatorLink) working()                          {}
