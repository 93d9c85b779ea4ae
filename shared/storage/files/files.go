// Package files guards a connection's attachment folder, the only place that attachments are
// taken from or saved to. Apps never see that folder, only copies in a private Stage.
package files

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"kairos/shared/fault"
	"kairos/shared/text/safetext"
)

// MostBytes is the size limit of a file that is taken from the folder.
const MostBytes = 100 << 20

// Folder is the path of an attachment folder (worker.Call.Files). It may not exist yet.
type Folder string

// File is a file of the folder as a plan saw it. It is kept in the journal.
type File struct {
	// Path is relative to the folder.
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Name is the file's name without its folders.
func (f File) Name() string { return filepath.Base(f.Path) }

// Find checks a file that a caller named: relative to the folder, or by its full path.
func (f Folder) Find(name string) (File, error) { return f.read(f.relative(name), io.Discard) }

func (f Folder) relative(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = filepath.Join(os.Getenv("HOME"), rest)
	}
	if inside, err := filepath.Rel(string(f), name); err == nil && filepath.IsAbs(name) {
		return inside
	}
	return filepath.Clean(name)
}

func (f Folder) read(path string, to io.Writer) (File, error) {
	refuse := func(failure *fault.Error) (File, error) {
		return File{}, failure.WithFix("Put the file into %s, and give its name.", string(f))
	}
	outside := fault.New(fault.NotAllowed, "%s is not a file inside this connection's attachment folder.", safetext.Quote(path))
	if !filepath.IsLocal(path) {
		return refuse(outside)
	}
	source, err := f.open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return refuse(fault.New(fault.NotFound, "The attachment folder has no file %s.", safetext.Quote(path)))
	case errors.Is(err, fs.ErrPermission):
		return refuse(fault.New(fault.NotAllowed, "The file %s may not be read.", safetext.Quote(path)))
	case err != nil:
		return refuse(outside)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return File{}, err
	}
	// A hard link leads out of the folder as a symbolic one does, and no path shows it.
	stat, ok := info.Sys().(*syscall.Stat_t)
	hardLinked := ok && stat.Nlink > 1
	if !info.Mode().IsRegular() || hardLinked {
		return refuse(fault.New(fault.NotAllowed, "%s is a folder, a link or a device, not an ordinary file.", safetext.Quote(path)))
	}
	if info.Size() > MostBytes {
		return File{}, fault.New(fault.InvalidInput, "The file %s is larger than %d MB.", safetext.Quote(path), MostBytes>>20).
			WithFix("Attach it in the app itself.")
	}
	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(sum, to), io.LimitReader(source, MostBytes))
	return File{Path: path, Size: size, SHA256: hex.EncodeToString(sum.Sum(nil))}, err
}

func (f Folder) open(path string) (*os.File, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	return root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Save copies a staged file into the folder, under the cleaned name or, if that is taken, a
// numbered one. It never overwrites, marks the file as downloaded, and returns the full path.
func (f Folder) Save(staged, name string) (string, error) {
	source, err := os.Open(staged)
	if err != nil {
		return "", err
	}
	defer source.Close()
	path, err := f.save(source, CleanName(name))
	if err != nil {
		return "", fault.New(fault.NotApplied, "The file could not be saved in the attachment folder: %v.", err).
			WithFix("Check that %s is a folder that you can write to, and that the disk has room.", string(f))
	}
	return path, nil
}

func (f Folder) save(source io.Reader, name string) (string, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return "", err
	}
	defer root.Close()
	stem, extension := split(name)
	for number := 2; ; number++ {
		target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			name = fmt.Sprintf("%s %d%s", stem, number, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		if err = quarantine(target); err == nil {
			_, err = io.Copy(target, source)
		}
		if err = errors.Join(err, target.Close()); err != nil {
			return "", errors.Join(err, root.Remove(name))
		}
		return filepath.Join(string(f), name), nil
	}
}
