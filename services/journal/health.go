package journal

import (
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/tool"
)

func (j *journal) check(ctx context.Context, _ wire.Nothing) ([]health.Check, error) {
	var open []change.Entry
	var backups []health.Check
	err := j.transact(ctx, func(t tx) (err error) {
		if open, err = t.unsettled(); err != nil {
			return err
		}
		backups, err = t.checkBackups(j.home.Data("backups", "notes"))
		return err
	})
	if err == nil {
		err = j.db.TryWriting(ctx)
	}
	own := health.Of(tool.Own, "journal", "The journal opens, and can be written to.", err)
	return slices.Concat([]health.Check{own}, unsettledChecks(open), backups), nil
}
