package install

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"kairos/launchd"
	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/remoteaccess"
)

// SwitchRemoteOn ends the sign-ins of another address, whose tokens were issued for that one. A zero until never comes.
func SwitchRemoteOn(ctx context.Context, home paths.Home, address string, until time.Time) error {
	// The agent reads the end when it starts.
	err := remoteaccess.Update(home, func(file *remoteaccess.File) error {
		file.URL, file.Until, file.Pairing = address, until, nil
		for i := range file.Opened {
			file.Opened[i].SignIns = slices.DeleteFunc(file.Opened[i].SignIns, func(signIn remoteaccess.SignIn) bool { return signIn.Resource != file.Endpoint() })
		}
		return nil
	})
	if err != nil {
		return err
	}
	return AddAgent(ctx, home, wire.Remote)
}

// SwitchRemoteOff keeps the tokens. The agent goes last, since it may be the one that calls, and whatever else fails.
func SwitchRemoteOff(ctx context.Context, home paths.Home) (err error) {
	if file, unreadable := remoteaccess.Load(home); unreadable == nil && (file.URL != "" || file.HasEnded()) {
		err = remoteaccess.Update(home, func(file *remoteaccess.File) error {
			file.URL, file.Until, file.Pairing = "", time.Time{}, nil
			return nil
		})
	}
	agent := launchd.Agent(wire.Remote)
	return errors.Join(err, os.RemoveAll(agent.PlistPath(home)), agentKey(agent).Remove(home), os.RemoveAll(home.RemoteSocket()), launchd.Unload(ctx, agent))
}
