package mcpserver

import (
	"sync"

	"kairos/shared/api/wire"
)

// progressCounter numbers the progress of one call, which MCP wants to rise with every message.
type progressCounter struct {
	mu          sync.Mutex
	done, total float64
}

// next counts a plan's finished steps. Any other message adds too little to pass a step.
func (p *progressCounter) next(report wire.Report) (done, total float64) {
	const nudge = 1.0 / 1024
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += nudge
	if report.Steps > 0 {
		p.done = max(p.done, float64(report.Step-1))
		p.total = float64(report.Steps)
	}
	return p.done, p.total
}
