package checkup

import (
	"slices"

	"kairos/launchd"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/remoteaccess"
)

const remoteCheck = "remote access"

// checkRemote says that remote access is on. While it is off there is nothing to say.
func checkRemote(home paths.Home) []health.Check {
	if !slices.Contains(launchd.Installed(home), wire.Remote) {
		return nil
	}
	file, err := remoteaccess.Load(home)
	if err != nil {
		return []health.Check{ownCheck(remoteCheck, "", err)}
	}
	finding := ownCheck(remoteCheck, "Remote access is on, at "+file.Where()+".", nil)
	if file.URL == "" {
		finding.Status = health.Warning
		finding.Detail = "The remote agent is installed but has no address, so it refuses everything."
		finding.Fix = "Run `kairos remote on --url https://NAME`, or `kairos remote off`."
	}
	return []health.Check{finding}
}
