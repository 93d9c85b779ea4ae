package journal

import (
	"database/sql"
	"strconv"
	"strings"
	"time"

	"kairos/shared/api/change"
)

// remoteMark follows the code of a remote call's refusal, since the released table has no column for it.
const remoteMark = ", remote"

// recordRefusal records a call that was turned down.
func (t tx) recordRefusal(r change.Refusal) error {
	if r.Remote {
		r.Code += remoteMark
	}
	return t.exec(`INSERT INTO refusals (time, connection, app, tool, item, code, reason) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		t.now.UnixMilli(), r.Connection, r.App, r.Tool, r.Item, r.Code, r.Reason)
}

func scanRefusal(rows *sql.Rows, e *change.Entry) error {
	var seq, millis int64
	var code string
	err := rows.Scan(&seq, &millis, &e.Connection, &e.App, &e.Tool, &e.Outline.Summary, &code, &e.Reason)
	e.ID = "r-" + strconv.FormatInt(seq, 10)
	e.Time = time.UnixMilli(millis)
	e.Status = change.StatusRefused
	e.Outline.Action = e.Tool
	code, e.Outline.Remote = strings.CutSuffix(code, remoteMark)
	e.Reason += " (" + code + ")"
	e.WhyNoUndo = "It changed nothing."
	return err
}
