package plan

import (
	"cmp"
	"sync"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/tool/catalog"
)

const (
	// longPlan is about what one call gets done after its checks.
	longPlan = 30 * time.Second
	// longestPart leaves room for the part's undo, which cannot be divided.
	longestPart = 20 * time.Second
	// usualWrite is the first guess for a write of one item, in an app that names none.
	usualWrite = 500 * time.Millisecond
	// mostAtOnce is how many units a single write has at most, and mostUnits how many a part has.
	mostAtOnce, mostUnits = 50, 100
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

func kindOf(s change.Step) string { return s.Agent + " " + s.Intent.Operation }

func weight(s change.Step, units int) int {
	if s.Undoes != "" {
		units = len(s.Intent.Items)
	}
	return overheadUnits + max(1, units)
}

// record raises the estimate to a slower run at once, and lowers it halfway to a quicker one.
func (c *costs) record(s change.Step, took time.Duration) {
	if took > change.WriteTimeout {
		return // the Mac slept, or its clock was set
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.perUnit == nil {
		c.perUnit = map[string]time.Duration{}
	}
	measured := took / time.Duration(weight(s, len(s.Intent.Units)))
	c.perUnit[kindOf(s)] = max(measured, (measured+c.perUnit[kindOf(s)])/2)
}

// estimate is what so many units of the step will take.
func (c *costs) estimate(s change.Step, units int) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	perUnit, measured := c.perUnit[kindOf(s)]
	if !measured {
		perUnit = cmp.Or(catalog.AgentNamed(s.Agent).WriteTime, usualWrite) / (overheadUnits + 1)
	}
	return perUnit * time.Duration(weight(s, units))
}

// ofPlan is what the steps that are still to be made will take.
func (c *costs) ofPlan(p *Plan) (total time.Duration) {
	for _, s := range p.pending() {
		total += c.estimate(s.Step, len(s.unitsLeft()))
	}
	return total
}

// partThatFits chooses how many of the remaining units to write now. A step that cannot be divided has none.
func (c *costs) partThatFits(s *Step, timeLeft *budget) (units int, fits bool) {
	remaining := len(s.unitsLeft())
	least := min(remaining, leastUnits)
	for units = min(remaining, mostUnits); units > least; units-- {
		if cost := c.estimate(s.Step, units); cost <= longestPart && timeLeft.covers(cost) {
			return units, true
		}
	}
	isFirst := !timeLeft.madeProgress.Load() && timeLeft.ctx.Err() == nil
	return least, isFirst || timeLeft.covers(c.estimate(s.Step, least))
}
