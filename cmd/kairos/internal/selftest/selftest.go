// Package selftest runs the shipped scripts and shortcuts on the Mac at hand, to find out
// where it differs from the simulated one.
package selftest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kairos/cmd/kairos/internal/client"
	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/reader"
	"kairos/shared/tool"
	"kairos/shared/worker/probe"
)

const connection = access.TestConnection

// Run tests the enabled apps, calling progress with each finding. Ending ctx stops it early; it still cleans up.
func Run(ctx context.Context, home paths.Home, suites map[string]probe.Suite, progress func(probe.Finding)) (*Report, error) {
	return asTestConnection(ctx, home, progress, func(r run) {
		own := r.testOf(tool.Own, probe.Suite{})
		own.Check("a dialog can be shown", func() string { return tryDialog(ctx, r.kairos, r.report.Behaviour) })
		own.Check("launchd keeps the agents running", func() string { return tellLaunchd(ctx, home, r.report.Behaviour) })
		own.Check("text can be recognized", func() string { return tryRecognition(ctx, r.report.Behaviour) })
		for _, app := range access.Apps {
			maps.Copy(r.report.Behaviour.NotTried, suites[app].Doubts)
		}
		for _, app := range access.Apps {
			if test := r.testOf(app, suites[app]); slices.Contains(r.apps, app) {
				r.report.addTimings(app, test.Finish())
			} else {
				test.Skip("everything", "The app is switched off.")
			}
		}
	})
}

// RunSuite runs one suite and nothing else.
func RunSuite(ctx context.Context, home paths.Home, app string, suite probe.Suite) (*Report, error) {
	return asTestConnection(ctx, home, func(probe.Finding) {}, func(r run) { r.testOf(app, suite).Finish() })
}

// run is what checks work with.
type run struct {
	kairos *client.Client
	report *Report
	apps   []string
	testOf func(app string, suite probe.Suite) *probe.Test
}

// asTestConnection gives check a connection that lasts as long as it does.
func asTestConnection(ctx context.Context, home paths.Home, progress func(probe.Finding), check func(run)) (report *Report, err error) {
	settings, err := config.Load(home)
	if err != nil {
		return nil, err
	}
	err = connections.Update(home, func(file *connections.File) error {
		if earlier, absent := file.Named(connection); absent == nil && earlier.SelfTest {
			if err := file.Remove(home, connection); err != nil {
				return err
			}
		}
		added, err := file.Add(home, connection)
		if err == nil {
			added.SelfTest = true
			added.GrantEverything()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	defer func() {
		err = errors.Join(err, connections.Update(home, func(file *connections.File) error { return file.Remove(home, connection) }))
	}()
	kairos := client.New(home, connection)
	defer kairos.Close()
	report = newReport(ctx, progress)
	toTheEnd := context.WithoutCancel(ctx)
	testOf := func(app string, suite probe.Suite) *probe.Test {
		return &probe.Test{
			Suite: suite, Log: &report.Log, Ctx: ctx, App: app, Files: settings.FilesOf(home, connection),
			Tool: func(name string, arguments json.RawMessage) (json.RawMessage, error) {
				return kairos.Call(toTheEnd, name, arguments)
			},
			Command: func(name string, input json.RawMessage) (json.RawMessage, error) {
				ctx, cancel := context.WithTimeout(toTheEnd, front.CallTime)
				defer cancel()
				return client.Ask(ctx, kairos, front.Command, front.AgentCommand{Agent: app, Operation: name, Input: input})
			},
		}
	}
	check(run{kairos, report, settings.Apps, testOf})
	if ctx.Err() != nil {
		report.Add(probe.Finding{App: tool.Own, Check: "the test runs to its end", Status: probe.Failed, Detail: "It was interrupted."})
	}
	return report, nil
}

// tryDialog passes unanswered too, since the test also runs where nobody watches.
func tryDialog(ctx context.Context, kairos *client.Client, behaviour probe.Behaviour) string {
	ctx, cancel := context.WithTimeout(ctx, front.CallTime)
	defer cancel()
	clicked, err := client.Ask(ctx, kairos, front.TryDialog, wire.Nothing{})
	switch {
	case fault.Is(err, fault.Unavailable):
		probe.Stop(probe.Skipped, fault.From(err).Reason)
	case fault.Is(err, fault.Internal):
		probe.Stop(probe.Failed, fault.From(err).Message) // the dialog's script holds none of the user's text
	case err != nil:
		probe.Must("the dialog", err)
	case clicked == "":
		behaviour.Set("dialog", "ignore")
		return "Nobody answered it."
	}
	behaviour.Set("dialog", strings.ToLower(clicked))
	return clicked + " was clicked."
}

// tellLaunchd goes by the last start of an agent, since stopping one could interrupt a client.
func tellLaunchd(ctx context.Context, home paths.Home, behaviour probe.Behaviour) string {
	if launchd.StartsOnlyOnDemand(ctx, home) {
		behaviour.Set("launchd.spawn", "on-demand")
		return "It starts them only on demand, so Kairos asks for each."
	}
	behaviour.Set("launchd.spawn", "always")
	return ""
}

func tryRecognition(ctx context.Context, behaviour probe.Behaviour) string {
	accurate := reader.TryRecognition(ctx, false)
	behaviour.Set("vision.noise", strconv.FormatBool(osa.SawStrayOutput()))
	if accurate {
		behaviour.Set("vision.accurate", "works")
		return ""
	}
	behaviour.Set("vision.accurate", "fails")
	if !reader.TryRecognition(ctx, true) {
		probe.Stop(probe.Failed, "Neither level of Vision works.")
	}
	return "Only the fast level works."
}
