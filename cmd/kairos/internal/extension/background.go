package extension

import (
	"context"
	"encoding/json"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/mcpserver"
	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/version"
)

// patience is how long a call waits for the agents, and leaves it time to be answered.
const patience = 20 * time.Second

// background is a running SetUp, as the server sees it.
type background struct {
	home  paths.Home
	write []string
	first bool
	// usable is set once the agents answer, which is before macOS' prompts are through.
	usable atomic.Bool
	// ended is closed when the installer has; err is set before that.
	ended chan struct{}
	err   error
}

func startSetUp(ctx context.Context, home paths.Home, write []string) *background {
	b := &background{home: home, write: write, first: installedVersion(home) == "", ended: make(chan struct{})}
	wait, err := b.launch(ctx)
	go func() {
		defer close(b.ended)
		if err == nil {
			err = wait()
		}
		if err != nil {
			b.err = fault.New(fault.Unavailable, "Kairos could not be installed (%v).", err).
				WithFix("The end of %s says why. Quit Claude and reopen it to try again.", b.logPath())
		}
	}()
	return b
}

func (b *background) logPath() string { return b.home.Logs("extension.log") }

// launch gives the installer a session of its own, so that quitting Claude does not stop it halfway.
func (b *background) launch(ctx context.Context) (wait func() error, err error) {
	if err := os.MkdirAll(b.home.Logs(), 0o700); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(b.logPath(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	arguments := []string{"extension", "--set-up"}
	for _, app := range b.write {
		arguments = append(arguments, "--write", app+"=true")
	}
	cmd := program.Kairos.Command(context.WithoutCancel(ctx), arguments...)
	cmd.Env = os.Environ()
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Wait, cmd.Start()
}

// backend is that of `kairos mcp`, but lists tools before there are settings, and lets calls wait.
func (b *background) backend(claude *client.Client) mcpserver.Backend {
	usual := mcpserver.BackendOf(claude)
	return mcpserver.Backend{
		CalledBy: usual.CalledBy,
		Tools: func() ([]tool.Def, error) {
			if b.installingFirst() {
				return promisedTools(b.write), nil
			}
			return usual.Tools()
		},
		Views: func() bool { return b.installingFirst() || usual.Views() },
		Call: func(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
			if err := b.await(ctx, claude); err != nil && name != front.HealthTool {
				return nil, err
			}
			return usual.Call(ctx, name, arguments)
		},
	}
}

func (b *background) installingFirst() bool {
	select {
	case <-b.ended:
		return b.first && b.err != nil
	default:
		return b.first && !b.usable.Load()
	}
}

// promisedTools are those that the first installation will give to Claude.
func promisedTools(write []string) []tool.Def {
	var claude connections.Connection
	claude.GrantEverything()
	return catalog.Offered(access.Rights{Apps: access.Apps, Write: write, Grants: claude.Grants}, false)
}

func (b *background) await(ctx context.Context, claude *client.Client) error {
	giveUp := time.After(patience)
	for !b.usable.Load() && !b.agentsAnswer(ctx, claude) {
		select {
		case <-time.After(100 * time.Millisecond):
		case <-b.ended:
			// After a failed upgrade the earlier Kairos runs again.
			if b.first {
				return b.err
			}
			return nil
		case <-giveUp:
			return fault.New(fault.Unavailable, "Kairos is still being installed.").WithFix("Try again in a minute. Choose Allow when macOS asks.")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	b.usable.Store(true)
	return nil
}

func (b *background) agentsAnswer(ctx context.Context, claude *client.Client) bool {
	settings, err := config.Load(b.home)
	if err != nil || installedVersion(b.home) != version.Number {
		return false
	}
	return claude.AwaitAgents(ctx, launchd.Names(launchd.Agents(settings.Apps)), 0) == nil
}
