package journal

import (
	"errors"
	"io/fs"

	"github.com/gofrs/flock"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

var (
	errHeld       = fault.New(fault.Unavailable, "Kairos is being reconfigured or removed, so no change starts now. Nothing was changed.")
	errInstalling = fault.New(fault.Unavailable, "Kairos is being upgraded.")
)

func holdLock(home paths.Home) string { return home.Data("hold.lock") }

// HoldWrites keeps any further change from starting, until release or the end of this process.
func HoldWrites(home paths.Home) (release func(), err error) {
	lock := flock.New(holdLock(home))
	if err = lock.Lock(); errors.Is(err, fs.ErrNotExist) {
		err = nil // Kairos has no data, and so no journal
	}
	return func() { _ = lock.Close() }, err
}

// unlessHeld refuses a claim during HoldWrites. It claims under the lock, so that no change starts
// unseen after HoldWrites has returned.
func unlessHeld(home paths.Home, claim func() error) error {
	return unlessLocked(holdLock(home), errHeld, claim)
}

// unlessInstalling keeps the file in its format while an upgrade can still fail, and put the earlier release back.
func (j *journal) unlessInstalling() error {
	return unlessLocked(j.home.InstallLock(), errInstalling, func() error { return nil })
}

func unlessLocked(path string, refusal error, work func() error) error {
	lock := flock.New(path)
	defer lock.Close()
	isFree, err := lock.TryRLock()
	if err != nil {
		return err
	}
	if !isFree {
		return refusal
	}
	return work()
}
