package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"golang.org/x/sys/unix"

	"kairos/shared/storage/files"
)

func TestASavedFileIsQuarantined(t *testing.T) {
	staged := filepath.Join(t.TempDir(), "staged")
	if err := os.WriteFile(staged, []byte("program"), 0o600); err != nil {
		t.Fatal(err)
	}
	path, err := files.Folder(t.TempDir()).Save(staged, "tool.command")
	if err != nil {
		t.Fatal(err)
	}
	mark := make([]byte, 100)
	size, err := unix.Getxattr(path, files.QuarantineMark(), mark)
	if errors.Is(err, unix.ENOTSUP) {
		t.Skip("this file system has no extended attributes")
	}
	if err != nil || !regexp.MustCompile(`^0081;[0-9a-f]{8};Kairos;$`).Match(mark[:size]) {
		t.Errorf("the mark is %q, %v", mark, err)
	}
}
