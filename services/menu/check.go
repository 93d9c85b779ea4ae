package menu

import (
	"context"
	"slices"
	"time"

	"kairos/shared/api/health"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/connections"
)

func (s *service) checkApps() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.appsInDoubt = true
	nudge(s.recheck)
}

// keepChecked checks after each sign of trouble. A problem is checked again, ever less often,
// since its fix may leave no sign.
func (s *service) keepChecked(ctx context.Context) {
	// restTime lets agents finish restarting, and bounds how often a stream of failures is checked.
	const restTime, soonest, latest = 2 * time.Second, 10 * time.Second, 10 * time.Minute
	var alarm clock.Alarm
	pause := soonest
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(restTime):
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
	file, err := connections.Load(s.home)
	isPaused := err == nil && pausesMenu(*file)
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
