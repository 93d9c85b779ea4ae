//go:build darwin && !sim

package clock

import "time"

func setting() (now time.Time, zone string) { return time.Now(), systemZone() }

// simulatorLink does nothing on a Mac.
type simulatorLink struct{}

func (simulatorLink) resting(time.Time) <-chan struct{} { return nil }
func (simulatorLink) working()                          {}
