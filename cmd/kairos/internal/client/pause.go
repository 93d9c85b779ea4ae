package client

import (
	"context"
	"time"

	"kairos/shared/api/front"
	"kairos/shared/fault"
	"kairos/shared/policy/connections"
)

// SetPause starts or ends a pause. onlyHeld says that the disk took nothing, so that the pause
// would end with a restart of the front.
func (c *Client) SetPause(ctx context.Context, pause connections.Pause) (onlyHeld bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if !pause.Paused {
		_, _ = Ask(ctx, c, front.HoldPause, pause) // a front that is down holds nothing
		return false, pause.Save(c.Home)
	}
	err = pause.Save(c.Home)
	if !fault.Is(err, fault.Unavailable) {
		return false, err
	}
	if _, notHeld := Ask(ctx, c, front.HoldPause, pause); notHeld != nil {
		return false, err
	}
	return true, nil
}
