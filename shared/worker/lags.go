package worker

import (
	"kairos/shared/fault"
	"kairos/shared/refresh"
	"kairos/shared/tool"
)

// LagsAsGaps lets a call answer from memory that could not be renewed in time, with a gap that says
// so. It fails if nothing was ever read, or if renewing failed for another reason than time.
func LagsAsGaps(lags []refresh.Lag) ([]tool.Gap, error) {
	var gaps []tool.Gap
	for _, lag := range lags {
		if lag.ReadAt.IsZero() || !fault.Is(lag.Err, fault.Timeout) {
			return nil, lag.Err
		}
		gaps = append(gaps, tool.GapOf("the latest changes to "+lag.Name, lag.Err))
	}
	return gaps, nil
}
