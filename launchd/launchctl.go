package launchd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
)

// launchctl's exit statuses.
const (
	noSuchProcess = 3
	inputOutput   = 5
	stillLeaving  = 36
	inProgress    = 37
	notLoaded     = 113
	noGUILogin    = 125
)

const (
	exitSeconds = 20
	pollEvery   = 50 * time.Millisecond
)

// Job is the label of any launchd job of this user.
type Job string

// Job is the agent's job.
func (a Agent) Job() Job { return Job(a.Label()) }

func domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

func (j Job) control(ctx context.Context, verb ...string) ([]byte, error) {
	return program.Launchctl.Output(ctx, nil, append(verb, domain()+"/"+string(j))...)
}

// State is what `launchctl list` says of a loaded job.
type State struct {
	// PID is 0 while it does not run.
	PID int
	// LastStatus is negative for a signal.
	LastStatus int
}

// Loaded returns the loaded jobs. list is the one format of launchctl that is meant to stay stable.
func Loaded(ctx context.Context) (map[Job]State, error) {
	out, err := program.Launchctl.Output(ctx, nil, "list")
	jobs := map[Job]State{}
	for line := range strings.Lines(string(out)) {
		if columns := strings.Fields(line); len(columns) == 3 {
			pid, _ := strconv.Atoi(columns[0])
			status, _ := strconv.Atoi(columns[1])
			jobs[Job(columns[2])] = State{pid, status}
		}
	}
	return jobs, err
}

// Unload stops jobs and waits until they are gone: bootout returns before that.
func Unload(ctx context.Context, jobs ...Job) error {
	for _, job := range jobs {
		if _, err := job.control(ctx, "bootout"); err != nil && program.Status(err) != noSuchProcess && program.Status(err) != stillLeaving {
			return err
		}
	}
	giveUp := time.Now().Add((exitSeconds + 10) * time.Second)
	for _, job := range jobs {
		for {
			_, err := job.control(ctx, "print")
			if program.Status(err) == notLoaded {
				break
			}
			if err != nil {
				return err
			}
			if time.Now().After(giveUp) {
				return fmt.Errorf("launchd still holds %s", job)
			}
			time.Sleep(pollEvery)
		}
	}
	return nil
}

// PlistPath is where launchd finds the job at login.
func (j Job) PlistPath(home paths.Home) string {
	return home.Join("Library/LaunchAgents", string(j)+".plist")
}

// Load starts a job from its plist.
func (j Job) Load(ctx context.Context, home paths.Home) error {
	if _, err := j.control(ctx, "enable"); err != nil {
		return err
	}
	for giveUp := time.Now().Add(15 * time.Second); ; time.Sleep(5 * pollEvery) {
		_, err := program.Launchctl.Output(ctx, nil, "bootstrap", domain(), j.PlistPath(home))
		switch status := program.Status(err); {
		case status == noGUILogin:
			return fault.New(fault.Unavailable, "launchd did not load %s, because nobody is logged in at the Mac's screen.", j).
				WithFix("Run this in Terminal on the Mac itself, not over ssh.")
		case status != inputOutput && status != inProgress:
			return err
		case time.Now().After(giveUp):
			return fault.New(fault.Unavailable, "launchd did not load %s: %v", j, err).
				WithFix("Switch kairos on in System Settings > General > Login Items, then run `kairos install`.")
		}
	}
}

// Reload stops jobs and starts them anew. Unlike kickstart, it reads their plists again,
// makes launchd forget their old signatures, and returns only when the old processes are gone.
func Reload(ctx context.Context, home paths.Home, jobs ...Job) error {
	err := Unload(ctx, jobs...)
	for _, job := range jobs {
		err = errors.Join(err, job.Load(ctx, home))
	}
	return err
}

// Jobs are the agents' jobs.
func Jobs(agents []Agent) []Job {
	jobs := make([]Job, len(agents))
	for i, agent := range agents {
		jobs[i] = agent.Job()
	}
	return jobs
}
