package install

import (
	"context"
	"fmt"
	"strings"

	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
)

// grantSteps drop the dormant grants of the apps that become writable for the first time.
func (in *installer) grantSteps() (steps []step) {
	for _, app := range connections.WithDormantGrants(in.home, in.settings.Write) {
		title := "Allow changes to " + access.Title(app) + " for claude and terminal"
		if file, err := connections.Load(in.home); err == nil && file.HoldingDormantGrants(app) != nil {
			title += fmt.Sprintf(", and take the rights to change it, which meant nothing so far, from: %s. To give them back: kairos connection grant NAME %s all create,edit",
				strings.Join(file.HoldingDormantGrants(app), ", "), app)
		}
		steps = append(steps, step{title: title, do: func(context.Context) error { return connections.DropDormantGrants(in.home, app) }})
	}
	return steps
}
