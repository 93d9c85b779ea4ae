package eventkit

import (
	"context"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
)

var (
	statusScript  = osa.Read[int, int]("status", osa.From(&scripts, "store", "status"))
	requestScript = osa.Read[int, wire.Nothing]("request", osa.From(&scripts, "store", "request")).StoppedOnCancel()
)

// The statuses in which macOS still prompts.
const (
	notAsked  = 0
	writeOnly = 4
)

const statusInterval = 500 * time.Millisecond

// Permit is for worker.Service. EventKit gives the same status whether there was no prompt
// or no answer, so both fail as osa.NotAsked tells.
func (s Store) Permit(ctx context.Context) error {
	status, err := statusScript.Run(ctx, s.App, s.entity)
	if err == nil && (status == notAsked || status == writeOnly) {
		status, err = s.ask(ctx, status)
	}
	if err != nil {
		return err
	}
	if status == notAsked {
		return fault.New(fault.PermissionNeeded, osa.NotAskedWords+" for access to %s, or its prompt was left unanswered.", fault.Term(access.Title(s.app))).
			WithFix("Run `kairos install` again at the Mac's own screen, and answer the prompt.")
	}
	_, err = s.List(ctx)
	return err
}

// ask keeps one process alive for the prompt, and reads the status from new ones: the process
// that asked may never see the answer.
func (s Store) ask(ctx context.Context, before int) (status int, err error) {
	asking, stop := context.WithCancel(osa.WithScriptTracking(ctx))
	defer stop()
	ended := make(chan error, 1)
	go func() {
		_, err := requestScript.Run(asking, s.App, s.entity)
		ended <- err
	}()
	for waiting := true; waiting; {
		var failure error
		select {
		case failure = <-ended:
			waiting = false
		case <-time.After(statusInterval):
		}
		if status, err = statusScript.Run(osa.WithScriptTracking(ctx), s.App, s.entity); err != nil || status != before {
			return status, err
		}
		if failure != nil {
			return status, failure
		}
	}
	return status, nil
}
