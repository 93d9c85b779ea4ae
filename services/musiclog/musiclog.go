// Package musiclog is the agent that turns Music's play counts into a listening history.
// That history exists nowhere else, so it must be neither lost nor inflated.
package musiclog

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/robfig/cron/v3"

	"kairos/shared/api/health"
	"kairos/shared/api/music"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/worker"
)

// Agent is the agent's name.
const Agent = "music-log"

// OpSnapshot is `kairos music-log snapshot`; its input is --force.
const OpSnapshot wire.Op[bool, Outcome] = "command-snapshot"

// readTime is enough for a library of 150,000 tracks.
const readTime = 3 * time.Minute

type service struct {
	home paths.Home
	log  *playLog
}

// New describes the agent.
func New() worker.Service {
	s := &service{}
	return worker.Service{
		Name: Agent, App: "music",
		Limits: []string{"The listening history starts with the play log's first snapshot; the user switches it on with `kairos install --music-log on`."},
		Tools:  []worker.Tool{s.statusTool(), s.topTool(), s.timelineTool()},
		Across: worker.Across{Day: s.day},
		Check:  s.check, Start: s.start,
	}
}

func (s *service) isOn() bool {
	settings, err := config.Load(s.home)
	return err == nil && settings.MusicLog
}

func (s *service) start(ctx context.Context, host worker.Host) error {
	s.home = host.Home
	s.log = openLog(host.Home.Data("music"), clock.Now, func(ctx context.Context, request music.Request) (music.Library, error) {
		return music.Read.Ask(ctx, host.Conn, "music", request)
	})
	context.AfterFunc(ctx, func() { _ = s.log.db.Close() })
	OpSnapshot.Handle(host.Server, func(ctx context.Context, force bool) (Outcome, error) {
		if !force && !s.isOn() {
			return Outcome{}, fault.New(fault.NotAllowed, "The play log is off.").WithFix("Switch it on with `kairos install --music-log on`, or add --force for this one snapshot.")
		}
		return s.log.snapshot(ctx, force, false)
	})
	everyMinute, err := cron.ParseStandard("* * * * *")
	if err == nil {
		schedule(ctx, everyMinute, func() { s.tick(ctx) })
	}
	return err
}

func (s *service) tick(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	// At login the Music worker may start a moment after this agent.
	for tries := 0; tries < 10 && s.isOn(); tries++ {
		outcome, err := s.log.snapshot(ctx, false, true)
		switch {
		case fault.Is(err, fault.Unavailable):
			time.Sleep(500 * time.Millisecond)
			continue
		case err != nil:
			slog.Warn("no snapshot", "code", fault.From(err).Code, "reason", fault.From(err).Reason)
		case outcome.Taken:
			slog.Info("snapshot", "tracks", outcome.Tracks, "plays", outcome.Plays)
		}
		return
	}
}

func (s *service) check(ctx context.Context) []health.Check {
	var last time.Time
	var err error
	if s.isOn() || !s.log.wasNeverUsed() {
		err = s.log.do(ctx, func(tx *sql.Tx) (err error) { last, err = lastSnapshot(tx); return err })
	}
	now := clock.Now()
	finding := health.Of("music", "play log", "The last snapshot is from "+dates.Time(last.In(now.Location()))+".", err)
	switch {
	case err != nil:
	case !s.isOn():
		finding.Status, finding.Detail = health.Skipped, "The play log is off."
	case s.log.failure.Load() != nil && s.log.failure.Load().Code != fault.PermissionNeeded:
		finding.Status, finding.Detail = health.Warning, "The last snapshot failed: "+s.log.failure.Load().Reason
		finding.Fix = "Run `kairos music-log snapshot --force`, which says more."
	case last.IsZero():
		finding.Detail = "The play log is on, and starts once Music is open."
	case now.Sub(last) > longestGap:
		finding.Status, finding.Fix = health.Warning, "Open Music now and then: Kairos does not, and the longer the gap, the less certain the days of plays."
	}
	return []health.Check{finding}
}
