package front

import (
	"context"

	"kairos/shared/change"
	"kairos/shared/fault"
)

func (c *caller) askUser(_ context.Context, _ proposal, _ change.Batch, _ []lack, _ bool) error {
	return fault.New(fault.NotAllowed, "This Kairos cannot show dialogs.")
}
