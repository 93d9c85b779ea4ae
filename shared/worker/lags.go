package worker

import (
	"kairos/shared/fault"
	"kairos/shared/storage/cache"
	"kairos/shared/tool"
)

// LagsAsGaps is for a worker whose knowledge is one piece. A reading that is only late is used,
// with a gap that says so. Without any, or if the app refused, the call fails.
func LagsAsGaps(lags []cache.Lag) ([]tool.Gap, error) {
	var gaps []tool.Gap
	for _, lag := range lags {
		if lag.ReadAt.IsZero() || !fault.Is(lag.Err, fault.Timeout) {
			return nil, lag.Err
		}
		gaps = append(gaps, tool.GapOf("the latest changes to "+lag.Name, lag.Err))
	}
	return gaps, nil
}
