package install

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/launchd"
	"kairos/services/journal"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
)

// settlePatience is for a write that is simply under way. Settling an interrupted one takes minutes.
const settlePatience = 10 * time.Second

// awaitSettled returns once none of these agents has an unsettled change, which could leave a note
// empty if the agent went. No new change starts until release.
func awaitSettled(ctx context.Context, home paths.Home, agents []launchd.Agent, force bool) (release func(), err error) {
	if len(agents) == 0 || force {
		return func() {}, nil
	}
	if release, err = journal.HoldWrites(home); err != nil {
		return nil, err
	}
	giveUp := time.Now().Add(settlePatience)
	for {
		open, _, err := journal.Unfinished(home)
		open = slices.DeleteFunc(open, func(e change.Entry) bool { return !slices.Contains(agents, launchd.Agent(e.Agent)) })
		isRunning := slices.ContainsFunc(open, func(e change.Entry) bool { return e.Running })
		switch {
		case err != nil:
			release()
			return nil, fault.New(fault.Unavailable, "Kairos cannot tell whether a change is unsettled, so nothing was removed. %s", fault.From(err).Message).
				WithFix("Add --force to go on all the same. Note backups are kept then.")
		case len(open) == 0:
			return release, nil
		case !isRunning || time.Now().After(giveUp) || ctx.Err() != nil:
			release()
			return nil, unsettledError(open)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func unsettledError(open []change.Entry) error {
	var lines []string
	for _, entry := range open {
		lines = append(lines, fmt.Sprintf("  %s in %s: %s.%s", entry.ID, access.Title(entry.App), safetext.Line(entry.Outline.Summary, 200), entry.BackupWords()))
	}
	return fault.New(fault.Conflict, "Nothing was removed, because these changes are not settled yet:\n%s\n", strings.Join(lines, "\n")).
		WithFix("Keep the app open, and try again in a few minutes. --force goes on all the same, and keeps the note backups.")
}

// leaving lists the installed agents that the new settings have no use for.
func (in *installer) leaving() []launchd.Agent {
	wanted := launchd.Wanted(in.home, in.settings.Apps)
	return list.Without(launchd.Installed(in.home), wanted)
}
