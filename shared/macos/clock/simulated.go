//go:build !darwin || sim

package clock

import (
	"encoding/json"
	"os"
	"time"

	"kairos/shared/macos/paths"
)

// setting reads the clock that the simulated Mac keeps beside its home folder.
func setting() (offset time.Duration, zone string) {
	var simulated struct {
		Offset time.Duration `json:"offset_ns"`
		Zone   string        `json:"zone"`
	}
	data, err := os.ReadFile(paths.Current().Join("..", "mac-clock.json"))
	if err != nil || json.Unmarshal(data, &simulated) != nil {
		return 0, systemZone()
	}
	return simulated.Offset, simulated.Zone
}
