package files

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Saving is the journal's record of saving an app's attachment into the attachment folder.
// All but Folder is set just before the file is written, to recognise it after an interruption.
type Saving struct {
	Folder Folder `json:"folder"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256,omitempty"`
	// Present lists the files that had the same content already.
	Present []string `json:"present,omitempty"`
	// Since is only read: records of Notes from the first release have it in place of SHA256.
	Since time.Time `json:"since,omitzero"`
}

// Apply saves the attachment under name, and returns the path. extract puts it on the stage,
// and checkpoint stores s in the journal.
func (s *Saving) Apply(name string, extract func(Stage) (string, error), checkpoint func() error) (string, error) {
	stage, err := NewStage()
	if err != nil {
		return "", err
	}
	defer stage.Close()
	staged, err := extract(stage)
	if err != nil {
		return "", err
	}
	if s.Size, s.SHA256, err = measure(staged); err != nil {
		return "", err
	}
	// If the folder cannot be read, Save says what to do about it.
	s.Present, _ = s.copies(name)
	if err := checkpoint(); err != nil {
		return "", err
	}
	return s.Folder.Save(staged, name)
}

// Saved looks for the file of an interrupted Apply, and returns "" if it was not written. taken
// lists the files of other changes.
func (s *Saving) Saved(name string, taken []string) (string, error) {
	if s.SHA256 == "" && s.Since.IsZero() {
		return "", nil
	}
	copies, err := s.copies(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	for _, path := range copies {
		if !slices.Contains(s.Present, path) && !slices.Contains(taken, path) {
			return path, nil
		}
	}
	return "", nil
}

// copies lists the files in the folder that hold the attachment.
func (s *Saving) copies(name string) (paths []string, err error) {
	entries, err := os.ReadDir(string(s.Folder))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && s.isCopy(info, name) {
			paths = append(paths, filepath.Join(string(s.Folder), entry.Name()))
		}
	}
	return paths, err
}

func (s *Saving) isCopy(file fs.FileInfo, name string) bool {
	if !file.Mode().IsRegular() || file.Size() != s.Size {
		return false
	}
	if s.SHA256 == "" {
		stem, _ := split(CleanName(name))
		return strings.HasPrefix(file.Name(), stem) && !file.ModTime().Before(s.Since)
	}
	_, sum, err := measure(filepath.Join(string(s.Folder), file.Name()))
	return err == nil && sum == s.SHA256
}

func measure(path string) (size int64, sum string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, "", err
	}
	defer file.Close()
	hash := sha256.New()
	size, err = io.Copy(hash, file)
	return size, hex.EncodeToString(hash.Sum(nil)), err
}
