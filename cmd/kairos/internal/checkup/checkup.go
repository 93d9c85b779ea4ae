// Package checkup is `kairos health` and kairos_health. It runs in the client, so that it
// answers while the bus is down, and it changes nothing but to start agents that have stopped.
package checkup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/client"
	"kairos/shared/api/front"
	"kairos/shared/api/health"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// Answer serves the tool kairos_health.
func Answer(ctx context.Context, c *client.Client, arguments json.RawMessage) (json.RawMessage, error) {
	def, err := catalog.Find(front.HealthTool)
	if err != nil {
		return nil, err
	}
	normal, err := def.Normalise(arguments)
	if err != nil {
		return nil, err
	}
	var args front.HealthArgs
	if err := json.Unmarshal(normal.JSON, &args); err != nil {
		return nil, err
	}
	return safetext.JSON(rawjson.Of(Run(ctx, c, args.Apps))), nil
}

// Run checks the installation, and of the apps those given, or all that the connection has.
// A check whose cause another one shows is skipped.
func Run(ctx context.Context, c *client.Client, only []string) health.Report {
	return run(ctx, c, only, true)
}

// WithoutApps checks Kairos alone. It asks no app anything, so macOS shows no prompt.
func WithoutApps(ctx context.Context, c *client.Client) health.Report { return run(ctx, c, nil, false) }

func run(ctx context.Context, c *client.Client, only []string, asksApps bool) health.Report {
	ctx, cancel := context.WithTimeout(ctx, front.CallTime)
	defer cancel()
	checks := []health.Check{checkMacOS(ctx)}
	settings, err := config.Load(c.Home)
	checks = append(checks, ownCheck("settings", "The settings are valid.", err))
	if errors.Is(err, config.ErrNotInstalled) {
		return summarise(checks)
	}
	apps := settings.Apps
	if err == nil {
		var finding health.Check
		finding, apps = checkConnection(c, apps)
		checks = append(checks, finding)
	}
	for _, app := range only {
		if !slices.Contains(apps, app) {
			checks = append(checks, health.Check{App: app, Check: "permission", Status: health.Skipped, Detail: "This connection does not have " + access.Title(app) + "."})
		}
	}
	apps = slices.DeleteFunc(apps, func(app string) bool { return len(only) > 0 && !slices.Contains(only, app) })
	bundle, installed := checkBundle(ctx, c.Home)
	checks = append(checks, bundle, checkKeys(c), checkFileModes(c.Home), checkDisk(c.Home))
	checks = append(checks, checkEntries(c.Home)...)
	checks = append(checks, checkRemote(c.Home)...)
	return summarise(append(checks, checkAgents(ctx, c, apps, installed, asksApps)...))
}

// ownCheck is a check of Kairos itself, not of an app.
func ownCheck(check, detail string, err error) health.Check {
	return health.Of(tool.Own, check, detail, err)
}

func skipped(check string) health.Check {
	return health.Check{App: tool.Own, Check: check, Status: health.Skipped, Detail: "Not checked, because of another problem."}
}

// checkConnection also returns those of the enabled apps that the connection can read.
func checkConnection(c *client.Client, enabled []string) (health.Check, []string) {
	policy, err := c.Policy()
	if err != nil {
		return ownCheck("connection", "", err), nil
	}
	apps := slices.DeleteFunc(enabled, func(app string) bool { return !policy.Rights.Any(app, access.Read) })
	finding := ownCheck("connection", "The connection "+policy.Name+" can read: "+strings.Join(apps, ", ")+".", policy.Paused)
	if len(apps) == 0 && policy.Paused == nil {
		finding.Status = health.Warning
		finding.Detail = "The connection " + policy.Name + " can read nothing."
		finding.Fix = "Grant it something, as in `kairos connection grant " + policy.Name + " calendar all read`."
	}
	return finding, apps
}

func summarise(checks []health.Check) health.Report {
	problems := withStatus(checks, health.Problem)
	warnings := withStatus(checks, health.Warning)
	report := health.Report{OK: len(problems) == 0, Summary: "Kairos is working.", Checks: checks}
	switch {
	case len(problems) == 1:
		report.Summary = "One problem: " + problems[0].Detail
	case len(problems) > 1:
		report.Summary = fmt.Sprintf("%d problems. The first: %s", len(problems), problems[0].Detail)
	case len(warnings) > 0:
		report.Summary = "Kairos is working, but see the warnings."
	}
	return report
}
