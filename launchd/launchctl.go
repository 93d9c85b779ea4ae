package launchd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
	"kairos/shared/storage/files"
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

func domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

func (a Agent) control(ctx context.Context, verb ...string) ([]byte, error) {
	return program.Launchctl.Output(ctx, nil, append(verb, domain()+"/"+a.Label())...)
}

// State is what `launchctl list` says of a loaded job.
type State struct {
	// PID is 0 while it does not run.
	PID int
	// LastStatus is negative for a signal.
	LastStatus int
}

// Loaded returns the loaded agents. list is the one format of launchctl that is meant to stay stable.
func Loaded(ctx context.Context) (map[Agent]State, error) {
	out, err := program.Launchctl.Output(ctx, nil, "list")
	loaded := map[Agent]State{}
	for line := range strings.Lines(string(out)) {
		if columns := strings.Fields(line); len(columns) == 3 && strings.HasPrefix(columns[2], labelPrefix) {
			pid, _ := strconv.Atoi(columns[0])
			status, _ := strconv.Atoi(columns[1])
			loaded[Agent(strings.TrimPrefix(columns[2], labelPrefix))] = State{pid, status}
		}
	}
	return loaded, err
}

// Unload stops agents and waits until they are gone: bootout returns before that.
func Unload(ctx context.Context, agents ...Agent) error {
	for _, agent := range agents {
		if _, err := agent.control(ctx, "bootout"); err != nil && !slices.Contains([]int{noSuchProcess, stillLeaving, notLoaded}, program.Status(err)) {
			return err
		}
	}
	giveUp := time.Now().Add((exitSeconds + 10) * time.Second)
	for _, agent := range agents {
		for {
			_, err := agent.control(ctx, "print")
			if program.Status(err) == notLoaded {
				break
			}
			if err != nil {
				return err
			}
			if time.Now().After(giveUp) {
				return fmt.Errorf("launchd still holds %s", agent.Label())
			}
			time.Sleep(pollEvery)
		}
	}
	return nil
}

// Load starts an agent from its plist.
func (a Agent) Load(ctx context.Context, home paths.Home) error {
	// macOS 27 refuses a plist with the mark, which a restored backup can bring. Most have none to remove.
	_ = unix.Removexattr(a.PlistPath(home), files.QuarantineMark())
	if _, err := a.control(ctx, "enable"); err != nil {
		return err
	}
	for giveUp := time.Now().Add(15 * time.Second); ; time.Sleep(5 * pollEvery) {
		_, err := program.Launchctl.Output(ctx, nil, "bootstrap", domain(), a.PlistPath(home))
		switch status := program.Status(err); {
		case err == nil:
			return a.start(ctx, home)
		case status == noGUILogin:
			return fault.New(fault.Unavailable, "launchd did not load %s, because nobody is logged in at the Mac's screen.", a.Label()).
				WithFix("Run this in Terminal on the Mac itself, not over ssh.")
		case status != inputOutput && status != inProgress:
			return err
		case time.Now().After(giveUp):
			return fault.New(fault.Unavailable, "launchd did not load %s: %v", a.Label(), err).
				WithFix("Switch kairos on in System Settings > General > Login Items, then run `kairos install`.")
		}
	}
}

// Reload stops agents and starts them anew. Unlike kickstart, it reads their plists again,
// makes launchd forget their old signatures, and returns only when the old processes are gone.
func Reload(ctx context.Context, home paths.Home, agents ...Agent) error {
	err := Unload(ctx, agents...)
	for _, agent := range agents {
		err = errors.Join(err, agent.Load(ctx, home))
	}
	return err
}
