package journal

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

var errHeld = fault.New(fault.Unavailable, "Kairos is being reconfigured or removed, so no change starts now. Nothing was changed.")

// HoldWrites keeps any further change from starting, until release or the end of this process.
func HoldWrites(home paths.Home) (release func(), err error) {
	release, err = lock(home, syscall.LOCK_EX)
	if errors.Is(err, fs.ErrNotExist) {
		return func() {}, nil // Kairos has no data, and so no journal
	}
	return release, err
}

// unlessHeld refuses a claim during HoldWrites. It claims under the lock, so that no change starts
// unseen after HoldWrites has returned.
func unlessHeld(home paths.Home, claim func() error) error {
	release, err := lock(home, syscall.LOCK_SH|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return errHeld
	}
	if err != nil {
		return err
	}
	defer release()
	return claim()
}

func lock(home paths.Home, how int) (release func(), err error) {
	file, err := os.OpenFile(home.Data("hold.lock"), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), how); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() { _ = file.Close() }, nil
}
