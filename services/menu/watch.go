package menu

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"kairos/shared/macos/paths"
	"kairos/shared/storage/signs"
)

// newWatcher watches folders, since the files in them are replaced by renaming.
func newWatcher(home paths.Home) (*fsnotify.Watcher, error) {
	if err := os.MkdirAll(signs.Folder(home), 0o700); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return watcher, errors.Join(watcher.Add(home.Data()), watcher.Add(signs.Folder(home)))
}

// follow wakes the loops for the files that matter to them, until the watcher is closed.
func (s *service) follow(watcher *fsnotify.Watcher) {
	for {
		select {
		case event, isOpen := <-watcher.Events:
			if !isOpen {
				return
			}
			if event.Op != fsnotify.Chmod {
				s.noteChange(event.Name)
			}
		case err, isOpen := <-watcher.Errors:
			if !isOpen {
				return
			}
			slog.Warn("changes of files were missed", "why", err)
			nudge(s.redraw)
		}
	}
}

func (s *service) noteChange(path string) {
	isSign := filepath.Dir(path) == signs.Folder(s.home)
	sign := signs.Sign(filepath.Base(path))
	switch {
	case isSign && sign == signs.Permission:
		s.checkApps()
	case isSign && sign == signs.Agents, path == s.home.Settings(), path == s.home.Connections(), path == s.home.RemoteAccess():
		nudge(s.recheck)
		nudge(s.redraw)
	case isSign, path == s.home.Journal()+"-wal":
		nudge(s.redraw)
	}
}
