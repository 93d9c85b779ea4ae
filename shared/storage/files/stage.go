package files

import (
	"errors"
	"os"
	"path/filepath"

	"kairos/shared/fault"
	"kairos/shared/text/safetext"
)

// Stage is a private temporary folder through which files pass to and from an app.
type Stage struct{ dir string }

// NewStage makes an empty one. Close it when the app has finished with its files.
func NewStage() (Stage, error) {
	dir, err := os.MkdirTemp("", "kairos-stage-")
	return Stage{dir}, err
}

// Close removes the stage with all that it holds.
func (s Stage) Close() error { return os.RemoveAll(s.dir) }

// Path is an unused path with the cleaned name, for an app to save a file at.
func (s Stage) Path(name string) (string, error) {
	dir, err := os.MkdirTemp(s.dir, "")
	return filepath.Join(dir, CleanName(name)), err
}

// Take copies a file out of the folder and returns the copy's path, whose last part is
// CleanName(file.Name()). It refuses with conflict if the content changed since Find.
func (s Stage) Take(from Folder, file File) (string, error) {
	path, err := s.Path(file.Name())
	if err != nil {
		return "", err
	}
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	now, err := from.read(file.Path, target)
	if err = errors.Join(err, target.Close()); err != nil {
		return "", err
	}
	if now != file {
		return "", fault.New(fault.Conflict, "The file %s changed meanwhile.", safetext.Quote(file.Path)).WithFix("Call again.")
	}
	return path, nil
}
