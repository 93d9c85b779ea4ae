package cli

import (
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/text/safetext"
)

func appNamed(name string) (string, error) {
	if app := strings.ToLower(name); slices.Contains(access.Apps, app) {
		return app, nil
	}
	return "", fault.New(fault.InvalidInput, "There is no app called %s.", safetext.Quote(name)).WithFix("Use one of: %s.", strings.Join(access.Apps, ", "))
}

// parseConfirm reads a connection's --confirm, which may be empty.
func parseConfirm(flag string) (config.Confirm, error) {
	confirm := config.Confirm(strings.ToLower(flag))
	if confirm != "" && !confirm.Valid() {
		return "", fault.New(fault.InvalidInput, "--confirm must be on, off or dialog.")
	}
	return confirm, nil
}

func parseActions(list string) ([]access.Action, error) {
	var actions []access.Action
	for word := range strings.SplitSeq(strings.ToLower(strings.Trim(list, ", ")), ",") {
		action := access.Action(strings.TrimSpace(word))
		switch {
		case action == access.All:
			actions = append(actions, access.Actions...)
		case slices.Contains(access.Actions, action):
			actions = append(actions, action)
		default:
			return nil, fault.New(fault.InvalidInput, "There is no action called %s.", safetext.Quote(word)).WithFix("Use a comma list of %s; or all.", joinActions(access.Actions))
		}
	}
	return actions, nil
}

// parseApps reads --apps, which may be empty.
func parseApps(flag string) ([]string, error) {
	apps, err := config.ParseApps(flag, access.Apps)
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "--apps %v.", err)
	}
	return apps, nil
}
