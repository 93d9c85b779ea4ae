package journal

import (
	"database/sql"
	"slices"
	"strconv"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/fault"
)

// recordRefusal records a call that was turned down.
func (t tx) recordRefusal(r change.Refusal) error {
	return t.exec(`INSERT INTO refusals (time, connection, app, tool, item, code, reason, remote, client) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.now.UnixMilli(), r.Connection, r.App, r.Tool, r.Item, r.Code, r.Reason, r.Remote, r.Client)
}

func scanRefusal(rows *sql.Rows, e *change.Entry) error {
	var seq, millis int64
	var code string
	err := rows.Scan(&seq, &millis, &e.Connection, &e.App, &e.Tool, &e.Outline.Summary, &code, &e.Reason, &e.Outline.Remote, &e.Outline.Client)
	e.ID = "r-" + strconv.FormatInt(seq, 10)
	e.Time = time.UnixMilli(millis)
	e.Status = change.StatusRefused
	e.Outline.Action = e.Tool
	e.Reason += " (" + code + ")"
	e.Mistyped = slices.Contains([]fault.Code{fault.InvalidInput, fault.NotFound, fault.Ambiguous}, fault.Code(code))
	e.WhyNoUndo = "It changed nothing."
	return err
}
