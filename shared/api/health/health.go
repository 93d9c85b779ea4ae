// Package health is the vocabulary of health checks.
package health

import (
	"kairos/shared/fault"
	"kairos/shared/refresh"
)

// Status is how a check came out.
type Status string

// The statuses. Skipped hides a check whose cause is shown by another, or that would open an app.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Problem Status = "problem"
	Skipped Status = "skipped"
)

// Report is the result of kairos_health.
type Report struct {
	OK      bool    `json:"ok"`
	Summary string  `json:"summary"`
	Checks  []Check `json:"checks"`
}

// Knowledge is what a worker holds in memory, and what it costs the app.
type Knowledge struct {
	refresh.Status
	BusySeconds int `json:"busy_seconds_last_hour"`
}

// Check is one finding.
type Check struct {
	App    string `json:"app"`
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Of is a check that passes with this detail unless there is an error. An app that is
// closed is no problem: the check is skipped.
func Of(app, check, detail string, err error) Check {
	if err == nil {
		return Check{App: app, Check: check, Status: OK, Detail: detail}
	}
	cause := fault.From(err)
	status := Problem
	if cause.Code == fault.AppNotRunning {
		status = Skipped
	}
	return Check{App: app, Check: check, Status: status, Detail: cause.Message, Fix: cause.Fix}
}
