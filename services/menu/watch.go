package menu

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"kairos/shared/api/health"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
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

func (s *service) checkApps() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.appsInDoubt = true
	nudge(s.recheck)
}

// keepChecked checks after each sign of trouble. A problem is checked again, ever less often,
// since its fix may leave no sign.
func (s *service) keepChecked(ctx context.Context) {
	// settleTime lets agents finish restarting, and bounds how often a stream of failures is checked.
	const settleTime, soonest, latest = 2 * time.Second, 10 * time.Second, 10 * time.Minute
	var alarm clock.Alarm
	pause := soonest
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(settleTime):
		}
		var until time.Time
		if s.check(ctx) {
			pause = soonest
		} else {
			until = clock.Now().Add(pause)
			pause = min(2*pause, latest)
		}
		sleep(ctx, &alarm, until, s.recheck)
	}
}

func (s *service) check(ctx context.Context) (isWell bool) {
	s.mu.Lock()
	withApps := s.appsInDoubt
	s.appsInDoubt = false
	s.mu.Unlock()
	isPaused := s.isPaused()
	checks := s.kairos.Check(ctx, withApps).Checks
	// Health calls a pause a problem of the connection. The menu shows it as what it is.
	at := slices.IndexFunc(checks, func(check health.Check) bool {
		isThePause := isPaused && check.Check == "connection"
		return check.Status == health.Problem && !isThePause
	})
	s.update(func(now *status) {
		now.problem = nil
		if at >= 0 {
			now.problem = &checks[at]
		}
		// During a pause the apps were not asked.
		s.appsInDoubt = s.appsInDoubt || (withApps && (at >= 0 || isPaused))
	})
	return at < 0
}

// isPaused reports whether the menu's own calls are refused.
func (s *service) isPaused() bool {
	policy, err := connections.PolicyNamed(s.home, connections.Terminal, connections.Environment{})
	return err == nil && policy.Paused != nil
}
