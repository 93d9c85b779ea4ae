package journal

import (
	"database/sql"
	"fmt"

	"kairos/shared/api/change"
	"kairos/shared/api/health"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/storage/database"
	"kairos/shared/tool"
)

// unsettled lists the changes that a worker has started, and whose outcome is not known yet.
func (t tx) unsettled() ([]change.Entry, error) { return t.entries(`stage = 'started'`) }

// unsettledChecks name no item, since every connection may ask for health. kairos_activity does.
func unsettledChecks(open []change.Entry) (checks []health.Check) {
	for _, entry := range open {
		if entry.Running {
			continue
		}
		checks = append(checks, health.Check{
			App: tool.Own, Check: "unsettled", Status: health.Warning,
			Detail: fmt.Sprintf("The change %s in %s was interrupted, and is not settled yet.", entry.ID, access.Title(entry.App)),
			Fix:    fmt.Sprintf("Keep %s open: Kairos settles it by itself. `kairos activity` shows the change, and its backup if there is one.", access.Title(entry.App)),
		})
	}
	return checks
}

// Unfinished reads the file itself, so that it works while the agents are down. It gives the
// unsettled changes, and those that stayed undecided with a backup.
func Unfinished(home paths.Home) (unsettled, undecided []change.Entry, err error) {
	err = database.Look(home.Journal(), func(sqlTx *sql.Tx) (err error) {
		t := tx{Tx: sqlTx}
		if unsettled, err = t.unsettled(); err != nil {
			return err
		}
		undecided, err = t.entries(`stage = 'undecided' AND ` + neededBackup + ` <> ''`)
		return err
	})
	return unsettled, undecided, err
}
