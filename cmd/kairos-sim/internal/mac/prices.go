package mac

import "time"

// Harsh reports whether the apps are as slow as the slowest that others have published.
func (m *Mac) Harsh() bool { return m.Switch("prices") == "harsh" }

// Sleeps reports whether programs really wait for their simulated time. Under `kairos-sim wait`
// none does, since that is to take seconds.
func (m *Mac) Sleeps() bool { return m.On("sleep") && m.Waits == 0 }

// CountBusy records work of an app, during which it could do nothing else.
func (m *Mac) CountBusy(app string, cost time.Duration) {
	m.worked[app] += cost
	m.Stats.BusyMS[app] = m.worked[app].Milliseconds()
}
