package refresh

import (
	"cmp"
	"sync"
	"time"
)

// Price is what one kind of read costs for each item on this Mac, such as a column for each
// message. Macs differ by a factor of fifty, so it is measured. The zero Price is free until then.
type Price struct {
	// Guess stands until the first measurement.
	Guess time.Duration

	mu       sync.Mutex
	measured time.Duration
}

// Of is the expected time for so many items.
func (p *Price) Of(items int) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return cmp.Or(p.measured, p.Guess) * time.Duration(items)
}

// Learn takes in a read's time, without that of starting its script. Each counts as much as
// all before it, so that the price follows the Mac's load.
func (p *Price) Learn(items int, took time.Duration) {
	// Anything shorter is mostly the price of the event itself.
	const shortest = 100 * time.Millisecond
	if items <= 0 || took < shortest {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	each := max(took/time.Duration(items), 1)
	p.measured = (cmp.Or(p.measured, each) + each) / 2
}
