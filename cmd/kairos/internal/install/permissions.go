package install

import (
	"context"
	"fmt"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/shared/access"
	"kairos/shared/fault"
	"kairos/shared/gate"
	"kairos/shared/program"
)

// PromptTime is how long a person has for one of macOS' prompts.
const PromptTime = 2 * time.Minute

// askPermissions goes through the workers, one at a time: asked from here, macOS would
// give the permission to Terminal.
func (in *installer) askPermissions(ctx context.Context, terminal *client.Client) {
	fmt.Println("\nPermissions (answer macOS' prompts as they come):")
	for _, app := range in.settings.Apps {
		fmt.Printf("  %-10s ", access.Title(app))
		err := permit(ctx, terminal, app)
		if fault.Is(err, fault.PermissionNeeded) {
			// Where macOS does not prompt for an agent, it does for the app opened as an app.
			if _, failed := program.Open.Output(ctx, nil, "-W", "-n", "-a", in.home.Bundle(), "--args", "permit", app); failed == nil {
				err = permit(ctx, terminal, app)
			}
		}
		switch {
		case err == nil:
			fmt.Println("allowed")
		case fault.Is(err, fault.AppNotRunning):
			fmt.Println("closed; macOS will ask when Kairos first uses it")
		default:
			fmt.Println("not allowed; see the health check below")
		}
	}
}

func permit(ctx context.Context, terminal *client.Client, app string) error {
	ctx, cancel := context.WithTimeout(ctx, PromptTime)
	defer cancel()
	_, err := client.Ask(ctx, terminal, gate.Permit, app)
	return err
}
