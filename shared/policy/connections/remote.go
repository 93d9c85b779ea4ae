package connections

import (
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/remoteaccess"
)

// HasEveryRight holds for the connections that Kairos makes itself, without anyone granting them anything.
func (c Connection) HasEveryRight() bool { return c.Name == Claude || c.Name == Terminal || c.SelfTest }

// remotely narrows a connection's policy for calls that come through the tunnel.
func remotely(home paths.Home, c Connection, policy Policy) (Policy, error) {
	file, err := remoteaccess.Load(home)
	if err != nil {
		return Policy{}, err
	}
	opened := file.WithKey(c.PublicKey)
	if file.URL == "" || opened == nil || c.HasEveryRight() {
		return Policy{}, fault.New(fault.NotAllowed, "This connection is not open for remote use.").WithFix("The user can open it with `kairos remote pair`.")
	}
	if !opened.MayWrite {
		policy.Rights.Write = nil
		policy.RemoteReadOnly = true
	}
	return policy, nil
}
