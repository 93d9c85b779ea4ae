package checkup

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"kairos/shared/api/health"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

// roomForAChange is enough for the journal's entry and a note's backup.
const roomForAChange = 256 << 10

// checkDisk writes a file, since the free space that a Mac reports leaves out what it can purge, and knows no quota.
func checkDisk(home paths.Home) health.Check {
	err := tryWriting(home.Data())
	switch {
	case errors.Is(err, syscall.EROFS):
		err = fault.New(fault.Unavailable, "The disk that holds %s is read-only, so every change is refused.", home.Data()).
			WithFix("Restart the Mac. If it stays so, run First Aid on that disk in Disk Utility.")
	case errors.Is(err, fs.ErrPermission):
		err = fault.New(fault.Unavailable, "The folder %s is read-only, so Kairos cannot save anything.", home.Data()).
			WithFix("In Finder's Get Info, unlock it and give yourself Read & Write.")
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		err = fault.New(fault.Unavailable, "The disk is full. A change that cannot be recorded is refused.").
			WithFix("Free some disk space: System Settings > General > Storage shows what takes it. Kairos then goes on by itself.")
	case err != nil:
		err = fault.New(fault.Unavailable, "Kairos cannot write to its folder: %v.", err).WithFix("Run First Aid on the disk in Disk Utility.")
	}
	return ownCheck("disk", "The disk has room, and can be written to.", err)
}

func tryWriting(folder string) error {
	file, err := os.CreateTemp(folder, ".health-")
	if err != nil {
		return err
	}
	defer file.Close()
	// Without a name, nothing is left if this process is killed.
	if err := os.Remove(file.Name()); err != nil {
		return err
	}
	_, err = file.Write(make([]byte, roomForAChange))
	return err
}
