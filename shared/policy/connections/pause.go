package connections

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
)

// A pause must work when the file cannot be saved. On a full disk it is an empty file, which
// takes no room, and on a read-only one the front holds it in memory. Load adds both kinds to
// what it reads, so the next Update that succeeds saves them.

// Pause is the start or the end of a pause.
type Pause struct {
	// Name is empty for all connections.
	Name   string `json:"name,omitempty"`
	Paused bool   `json:"paused"`
}

// held has the marks that could not be made, as keys.
var held sync.Map

func pauseMark(home paths.Home, name string) string {
	return home.Data("run", "paused-"+strings.ToLower(name))
}

// Save stores the pause. It fails with unavailable if the disk takes nothing.
func (p Pause) Save(home paths.Home) error {
	err := Update(home, func(file *File) error {
		if p.Name == "" {
			file.Paused = p.Paused
			return nil
		}
		connection, err := file.Named(p.Name)
		if err == nil {
			connection.Paused = p.Paused
		}
		return err
	})
	isDiskTrouble := fault.Is(err, fault.Unavailable) && !errors.Is(err, config.ErrNotInstalled)
	if p.Paused && isDiskTrouble && os.WriteFile(pauseMark(home, p.Name), nil, 0o600) == nil {
		return nil
	}
	return err
}

// Hold makes the pause count in this process, or ends one that was held.
func (p Pause) Hold(home paths.Home) {
	if p.Paused {
		held.Store(pauseMark(home, p.Name), true)
	} else {
		held.Delete(pauseMark(home, p.Name))
	}
}

// SaveHeldPauses puts what this process holds into the file.
func SaveHeldPauses(home paths.Home) error { return Update(home, func(*File) error { return nil }) }

func hasUnsavedPause(home paths.Home, name string) bool {
	_, isHeld := held.Load(pauseMark(home, name))
	_, err := os.Stat(pauseMark(home, name))
	return isHeld || err == nil
}

func (f *File) addUnsavedPauses(home paths.Home) {
	f.Paused = f.Paused || hasUnsavedPause(home, "")
	for i, c := range f.Connections {
		f.Connections[i].Paused = c.Paused || hasUnsavedPause(home, c.Name)
	}
}

// dropUnsavedPauses follows the saving of the file, which then has them or has ended them.
func dropUnsavedPauses(home paths.Home) error {
	held.Clear()
	marks, _ := fs.Glob(os.DirFS(home.Data("run")), "paused-*")
	for _, mark := range marks {
		if err := os.Remove(home.Data("run", mark)); err != nil {
			return notSaved(err)
		}
	}
	return nil
}
