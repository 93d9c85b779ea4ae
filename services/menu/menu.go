// Package menu is the optional agent behind the menu bar item. Go decides what the menu holds and
// what a click does; a script draws it. It acts with the rights of the connection terminal, as the
// commands do, and learns of changes from files, so that no other agent depends on it.
package menu

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"kairos/shared/api/change"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/keys"
	"kairos/shared/storage/signs"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Kairos is what the menu asks, as the commands would.
type Kairos struct {
	Call    func(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error)
	History func(context.Context, change.Filter) (change.Listing, error)
	// Check leaves the apps alone unless withApps is true, since asking one can raise a prompt.
	Check func(ctx context.Context, withApps bool) health.Report
	// SetPause says onlyHeld for a pause that the disk did not take.
	SetPause func(context.Context, connections.Pause) (onlyHeld bool, err error)
	// RemoteAddress is empty while remote access is off.
	RemoteAddress   func() string
	SwitchRemoteOff func(context.Context) error
}

type service struct {
	home   paths.Home
	kairos Kairos
	bar    *bar
	// redraw and recheck wake the two loops.
	redraw, recheck chan struct{}

	mu     sync.Mutex
	status status
	// appsInDoubt makes the next check ask the apps too.
	appsInDoubt bool
}

// status is what the menu knows beyond the files and the journal.
type status struct {
	problem *health.Check
	notice  notice
	// undoing is the change whose undo is under way.
	undoing string
}

// Serve runs the agent until ctx ends.
func Serve(ctx context.Context, home paths.Home, kairos Kairos) error {
	conn, err := wire.Dial(home, keys.Owner{Kind: keys.Agent, Name: wire.Menu})
	if err != nil {
		return err
	}
	defer conn.Close()
	s := &service{home: home, kairos: kairos, bar: newBar(), redraw: make(chan struct{}, 1), recheck: make(chan struct{}, 1)}
	watcher, err := newWatcher(home)
	if err != nil {
		return err
	}
	defer watcher.Close()
	server := wire.NewServer(conn)
	worker.OpCheck.Handle(server, func(context.Context, wire.Nothing) ([]health.Check, error) {
		return []health.Check{health.Of(tool.Own, "menu bar", "The menu bar item is shown.", s.bar.check())}, nil
	})
	all, ctx := errgroup.WithContext(ctx)
	go s.follow(watcher)
	go s.keepDrawn(ctx)
	go s.keepChecked(ctx)
	go s.takeClicks(ctx)
	all.Go(func() error { return server.Serve(ctx) })
	all.Go(func() error {
		s.bar.keepRunning(ctx)
		return nil
	})
	return all.Wait()
}

// update changes the status and has the menu drawn again.
func (s *service) update(edit func(*status)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(&s.status)
	nudge(s.redraw)
}

// keepDrawn sleeps until a change, or until today's counts start anew.
func (s *service) keepDrawn(ctx context.Context) {
	var alarm clock.Alarm
	for ctx.Err() == nil {
		now := s.look(ctx)
		s.bar.show(now.picture())
		until := dates.DayStart(now.time, 1)
		if now.historyErr != nil {
			until = now.time.Add(10 * time.Second)
		}
		sleep(ctx, &alarm, until, s.redraw)
		// One write touches the journal several times.
		time.Sleep(100 * time.Millisecond)
	}
}

// sleep returns when wake delivers or until has come. A zero until never comes.
func sleep(ctx context.Context, alarm *clock.Alarm, until time.Time, wake <-chan struct{}) {
	woken := make(chan struct{})
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer close(woken)
		select {
		case <-wake:
			cancel()
		case <-ctx.Done():
		}
	}()
	for ctx.Err() == nil && (until.IsZero() || clock.Now().Before(until)) {
		alarm.Wait(ctx, until, nil)
	}
	cancel()
	<-woken
}

// mostEntries bounds what one look at the journal costs.
const mostEntries = 1000

func (s *service) look(ctx context.Context) state {
	s.mu.Lock()
	now := state{status: s.status, time: clock.Now(), seen: map[string]time.Time{}}
	s.mu.Unlock()
	if at := signs.Unanswered.LeftAt(s.home); now.notice.text == "" && at.After(dates.DayStart(now.time, 0)) {
		now.notice.text = "At " + now.when(at) + " nobody answered a dialog of Kairos, so what it asked for was not done."
	}
	now.remoteAddress = s.kairos.RemoteAddress()
	now.history, now.historyErr = s.kairos.History(ctx, change.Filter{Since: dates.DayStart(now.time, -7), Limit: mostEntries})
	file, err := connections.Load(s.home)
	if err != nil {
		now.problem = &health.Check{Detail: fault.From(err).Message, Fix: fault.From(err).Fix}
		return now
	}
	now.connections = *file
	for _, connection := range file.Connections {
		now.seen[connection.Name] = signs.Seen(connection.Name).LeftAt(s.home)
	}
	return now
}

// pausesMenu reports whether the menu's own calls are refused. An undo works all the same.
func pausesMenu(file connections.File) bool {
	terminal, err := file.Named(connections.Terminal)
	return file.Paused || (err == nil && terminal.Paused)
}
