//go:build !darwin || sim

package clock

import (
	"encoding/json"
	"os"
	"time"

	"kairos/shared/macos/paths"
)

// setting reads the clock that the simulated Mac keeps beside its home folder.
func setting() (now time.Time, zone string) {
	var simulated struct {
		Offset time.Duration `json:"offset_ns"`
		Zone   string        `json:"zone"`
		// SlowSince, if set, is since when real time counts for a hundredth.
		SlowSince time.Time `json:"slow_since"`
	}
	data, err := os.ReadFile(paths.Current().Join("..", "mac-clock.json"))
	if err != nil || json.Unmarshal(data, &simulated) != nil {
		return time.Now(), systemZone()
	}
	now = time.Now()
	if !simulated.SlowSince.IsZero() {
		now = simulated.SlowSince.Add(now.Sub(simulated.SlowSince) / 100)
	}
	return now.Add(simulated.Offset), simulated.Zone
}
