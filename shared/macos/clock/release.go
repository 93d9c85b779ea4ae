//go:build darwin && !sim

package clock

import "time"

func setting() (offset time.Duration, zone string) { return 0, systemZone() }
