package front

import (
	"fmt"
	"sync"
	"time"

	"kairos/shared/api/change"
)

const (
	// longPlan is about what one call gets done after its checks.
	longPlan = 30 * time.Second
	// longestPart leaves room for the part's undo, which cannot be divided.
	longestPart = 20 * time.Second
	// leastUnits keeps parts from being mostly overhead.
	leastUnits = 5
	// overheadUnits is what a write costs before its first unit, in units.
	overheadUnits = 10
)

// costs remembers how long each kind of write took on this Mac.
type costs struct {
	mu sync.Mutex
	// perUnit is by agent and operation. A write weighs its units and overheadUnits.
	perUnit map[string]time.Duration
}

func kindOf(s step) string { return s.Agent + " " + s.Plan.Operation }

func weight(s step, units int) int {
	if s.Undoes != "" {
		units = len(s.Plan.Items)
	}
	return overheadUnits + max(1, units)
}

// record raises the estimate to a slower run at once, and lowers it halfway to a quicker one.
func (c *costs) record(s step, took time.Duration) {
	if took > change.WriteTimeout {
		return // the Mac slept, or its clock was set
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.perUnit == nil {
		c.perUnit = map[string]time.Duration{}
	}
	measured := took / time.Duration(weight(s, len(s.Plan.Units)))
	c.perUnit[kindOf(s)] = max(measured, (measured+c.perUnit[kindOf(s)])/2)
}

// estimate is what so many units of the step will take.
func (c *costs) estimate(s step, units int) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	perUnit, measured := c.perUnit[kindOf(s)]
	if !measured {
		perUnit = firstGuess(s.App) / (overheadUnits + 1)
	}
	return perUnit * time.Duration(weight(s, units))
}

// firstGuess is for a write of one item, until one has been timed.
func firstGuess(app string) time.Duration {
	switch app {
	case "notes":
		return 5 * time.Second
	case "mail":
		return 4 * time.Second
	}
	return 500 * time.Millisecond
}

// partThatFits chooses how many of the remaining units to write now. A step that cannot be divided has none.
func (c *costs) partThatFits(s step, remaining int, timeLeft *budget) (units int, fits bool) {
	least := min(remaining, leastUnits)
	for units = remaining; units > least; units-- {
		if cost := c.estimate(s, units); cost <= longestPart && timeLeft.covers(cost) {
			return units, true
		}
	}
	isFirst := !timeLeft.madeProgress.Load() && timeLeft.ctx.Err() == nil
	return least, isFirst || timeLeft.covers(c.estimate(s, least))
}

func (p proposal) isLong() bool { return p.estimate > longPlan }

func roughly(span time.Duration) string {
	if minutes := int(span.Round(time.Minute).Minutes()); minutes > 1 {
		return fmt.Sprintf("about %d minutes", minutes)
	}
	return "about a minute"
}
