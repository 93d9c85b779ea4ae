package files

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// QuarantineMark names the extended attribute. Linux allows only those that start with "user.".
func QuarantineMark() string {
	if runtime.GOOS == "darwin" {
		return "com.apple.quarantine"
	}
	return "user.com.apple.quarantine"
}

// quarantine has Gatekeeper check the file when it is opened, as it does a download.
func quarantine(file *os.File) error {
	const downloaded = 0x0081
	mark := fmt.Sprintf("%04x;%08x;Kairos;", downloaded, time.Now().Unix())
	err := unix.Fsetxattr(int(file.Fd()), QuarantineMark(), []byte(mark), 0)
	// A Mac keeps attributes on every kind of disk, and only a Mac reads this one.
	if errors.Is(err, unix.ENOTSUP) && runtime.GOOS != "darwin" {
		return nil
	}
	return err
}
