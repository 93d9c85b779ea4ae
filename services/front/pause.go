package front

import (
	"context"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/connections"
)

// holdPause keeps a pause in memory, and saves it as soon as the disk can be written to.
func (f *service) holdPause(ctx context.Context, pause connections.Pause) (none wire.Nothing, err error) {
	c, err := f.identify(ctx, connections.Environment{})
	if err != nil {
		return none, err
	}
	if c.Name != connections.Terminal {
		return none, fault.New(fault.NotAllowed, "Only the terminal may pause and resume.")
	}
	pause.Hold(f.home)
	if pause.Paused {
		go func() {
			for fault.Is(connections.SaveHeldPauses(f.home), fault.Unavailable) {
				time.Sleep(5 * time.Second)
			}
		}()
	}
	return none, nil
}
