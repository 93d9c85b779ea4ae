package install

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/screen"
	"kairos/launchd"
	"kairos/shared/api/front"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/program"
	"kairos/shared/policy/access"
)

// PromptTime is how long a person has for one of macOS' prompts.
const PromptTime = 2 * time.Minute

// recheckTime is for an agent that has waited for its own prompt in vain, and only looks again.
const recheckTime = 20 * time.Second

// askPermissions goes through the workers, one at a time: asked from here, macOS would
// give the permission to Terminal.
func (in *installer) askPermissions(ctx context.Context, terminal *client.Client, apps []string) {
	if len(apps) == 0 {
		return
	}
	fmt.Printf("\nPermissions (each waits up to %.0f minutes for your answer):\n", PromptTime.Minutes())
	for _, app := range apps {
		fmt.Printf("  %-10s waiting for macOS; if it asks, choose Allow ... ", access.Title(app))
		err := in.askPermission(ctx, terminal, app)
		if err != nil && screen.IsTerminal(os.Stdout) {
			fmt.Print(nextLine) // only "allowed" fits the line
		}
		fmt.Println(outcome(app, err))
	}
}

// appsToPermit leaves alone the apps that a change of settings does not concern, since asking opens them.
func (in *installer) appsToPermit(w work) (apps []string) {
	for _, app := range in.settings.Apps {
		playLogAsks := app == "music" && in.settings.MusicLog
		isConcerned := slices.Contains(w.start, launchd.Agent(app)) || (playLogAsks && in.MusicLog != "")
		switch {
		case in.changesByFlag() && !isConcerned:
		case playLogAsks:
			// The play log's first snapshot has raised this prompt by now.
			apps = slices.Insert(apps, 0, app)
		default:
			apps = append(apps, app)
		}
	}
	return apps
}

func (in *installer) askPermission(ctx context.Context, terminal *client.Client, app string) error {
	err := permit(ctx, terminal, app, PromptTime)
	if !fault.Is(err, fault.PermissionNeeded) {
		return err
	}
	if osa.NotAsked(err) {
		fmt.Print("no answer" + nextLine + "opening Kairos.app to ask once more; choose Allow ... ")
	}
	// Where macOS does not prompt for an agent, it does for the app opened as an app.
	if _, failed := program.Open.Output(ctx, nil, "-W", "-n", "-a", in.home.Bundle(), "--args", "permit", app); failed != nil {
		return err
	}
	if again := permit(ctx, terminal, app, recheckTime); !fault.Is(again, fault.Timeout) {
		return again
	}
	return err
}

func permit(ctx context.Context, terminal *client.Client, app string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err := client.Ask(ctx, terminal, front.Permit, app)
	return err
}

// nextLine goes on under the text that follows an app's name.
const nextLine = "\n             "

func outcome(app string, err error) string {
	switch {
	case err == nil:
		return "allowed"
	case fault.Is(err, fault.AppNotRunning):
		return "closed; macOS will ask when Kairos first uses it"
	case osa.NotAsked(err):
		return "macOS did not ask, or its prompt was left unanswered." +
			nextLine + "To make it ask, run this on the Mac itself, not over ssh:" +
			nextLine + fmt.Sprintf("  tccutil reset %s %s", privacyService(app), launchd.BundleID) +
			nextLine + "Then install again, with `kairos install`."
	case fault.Is(err, fault.PermissionNeeded):
		return "not allowed; see the health check below"
	case fault.Is(err, fault.Timeout):
		return "no answer in time; answer any open prompt and run `kairos health`"
	default:
		return "could not be checked; see the health check below"
	}
}

// privacyService is tccutil's name for an app's permission.
func privacyService(app string) string {
	if app == "calendar" || app == "reminders" {
		return access.Title(app)
	}
	return "AppleEvents"
}
