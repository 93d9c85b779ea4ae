package front

import (
	"context"
	"errors"
	"maps"
	"sync"
	"syscall"
	"time"

	"kairos/services/front/caller"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/refresh"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

// afterLastCall is how long background work goes on for a client that is not connected.
const afterLastCall = 2 * time.Hour

// presence knows which clients are present, since background work is only for them.
type presence struct {
	mu sync.Mutex
	// visitors are by a hash of their key, environment and process.
	visitors map[string]visitor
	wokenAt  time.Time
}

// visitor is a client that is connected, or has called.
type visitor struct {
	publicKey string
	env       connections.Environment
	// pid is that of a connected `kairos mcp`, or noProcess.
	pid int
	// seen is on the Mac's clock for a call. For a process it is on Go's, which like the
	// process stands still during a sleep.
	seen time.Time
}

// noProcess stands for a visitor of whom only a call is known.
const noProcess = 0

func (v visitor) isPresent() bool {
	if v.pid == noProcess {
		return clock.Recent(v.seen, afterLastCall)
	}
	gone := errors.Is(syscall.Kill(v.pid, 0), syscall.ESRCH)
	return !gone && time.Since(v.seen) < 3*front.AttendEvery
}

// note records a visitor, and reports whether the workers are to be woken: for a new one, and
// now and then, in case the settings have changed.
func (p *presence) note(v visitor) (wake bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.visitors, func(_ string, v visitor) bool { return !v.isPresent() })
	id := rawjson.Hash(v.publicKey, v.env, v.env.Remote, v.pid)
	_, known := p.visitors[id]
	p.visitors[id] = v
	if known && clock.Recent(p.wokenAt, front.AttendEvery/2) {
		return false
	}
	p.wokenAt = clock.Now()
	return true
}

func (p *presence) present() []visitor {
	p.mu.Lock()
	defer p.mu.Unlock()
	var present []visitor
	for _, v := range p.visitors {
		if v.isPresent() {
			present = append(present, v)
		}
	}
	return present
}

func (f *service) attend(ctx context.Context, attendance front.Attendance) (wire.Nothing, error) {
	c, err := f.identify(ctx, attendance.Environment)
	if err == nil && attendance.PID > 0 {
		f.notePresence(c, attendance.PID, time.Now())
		leaveSignOfAttendance(c)
	}
	return wire.Nothing{}, err
}

func (f *service) notePresence(c *caller.Caller, pid int, seen time.Time) {
	if !c.Background || c.Rights.SelfTest {
		return
	}
	if !f.presence.note(visitor{publicKey: c.PublicKey, env: c.Env, pid: pid, seen: seen}) {
		return
	}
	for _, agent := range catalog.Workers(c.Rights.Apps) {
		// A worker that is down asks by itself when it starts.
		go func() { _, _ = worker.OpWake.Ask(context.Background(), c.Conn, agent, wire.Nothing{}) }()
	}
}

// wanted tells a worker whether a client that is present may read its app, by the files as they are now.
func (f *service) wanted(ctx context.Context, _ wire.Nothing) (refresh.Want, error) {
	app := catalog.AgentNamed(wire.Caller(ctx)).App
	want := refresh.Unwanted
	for _, v := range f.presence.present() {
		policy, err := connections.PolicyOf(f.home, v.publicKey, v.env)
		if err != nil || !policy.Background || !policy.Rights.Any(app, access.Read) {
			continue
		}
		if policy.Paused == nil {
			return refresh.Wanted, nil
		}
		want = refresh.NotNow
	}
	return want, nil
}
