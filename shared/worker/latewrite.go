package worker

import (
	"time"

	"kairos/shared/api/change"
	"kairos/shared/fault"
)

// ErrMayStillLand is for a Settle that must keep its change open.
var ErrMayStillLand = fault.New(fault.OutcomeUnknown, "A write that was interrupted may still land.")

// AwaitLateWrite keeps a change that is partly made open until no more of it can land.
// firstLook is the field of the data that save stores.
func AwaitLateWrite(firstLook *time.Time, now time.Time, save func() error) error {
	clockWasSetBack := firstLook.After(now)
	if firstLook.IsZero() || clockWasSetBack {
		*firstLook = now
		if err := save(); err != nil {
			return err
		}
	}
	if now.Sub(*firstLook) < change.MaxWriteDelay {
		return ErrMayStillLand
	}
	return nil
}
