package probe

import (
	"maps"
	"slices"
	"strings"

	"kairos/shared/list"
)

// Status is how a check came out.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Finding is the outcome of one check.
type Finding struct {
	App          string `json:"app"`
	Check        string `json:"check"`
	Status       Status `json:"status"`
	Detail       string `json:"detail,omitempty"`
	Milliseconds int64  `json:"ms"`
}

// Log is what the self-test has found. It holds nothing from the user's own items, accounts or folders.
type Log struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
	// Left lists what the user has to remove by hand.
	Left      []string  `json:"left"`
	Behaviour Behaviour `json:"behaviour"`
	// Progress is told of each finding.
	Progress func(Finding) `json:"-"`
}

// Add records a finding.
func (l *Log) Add(finding Finding) {
	l.Findings = append(l.Findings, finding)
	l.OK = l.OK && finding.Status != Failed
	l.Progress(finding)
}

// Leave notes something for the user to remove.
func (l *Log) Leave(what string) {
	l.Left = list.AddNew(l.Left, what)
}

// Behaviour is this Mac in the simulator's terms.
type Behaviour struct {
	Switches map[string]string `json:"switches"`
	// Prices are in milliseconds.
	Prices map[string]float64 `json:"prices_ms"`
	// NotTried gives the reason for each of the other switches.
	NotTried map[string]string `json:"not_tried"`
}

// Set records how this Mac settles a doubt.
func (b Behaviour) Set(name, value string) {
	b.Switches[name] = value
	delete(b.NotTried, name)
}

// Note adds what was seen of the app, and returns it as a finding's detail.
func (t *Test) Note(seen Seen) string {
	var found []string
	for _, name := range slices.Sorted(maps.Keys(seen.Switches)) {
		t.Behaviour.Set(name, seen.Switches[name])
		found = append(found, name+" "+seen.Switches[name])
	}
	for what, price := range seen.Prices {
		t.Behaviour.Prices[t.App+": "+what] = price
	}
	return strings.Join(found, ", ")
}
