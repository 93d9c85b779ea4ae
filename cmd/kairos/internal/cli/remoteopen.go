package cli

import (
	"fmt"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/remoteaccess"
)

// openRemotely opens a connection for remote use, if it is not, and lets edit add a secret.
func openRemotely(s session, name string, edit func(*remoteaccess.File, *remoteaccess.Opened)) (endpoint string, err error) {
	c, err := loadConnection(s, name)
	if err != nil {
		return "", err
	}
	if c.HasEveryRight() {
		return "", fault.New(fault.NotAllowed, "The connection %s has every right, so it cannot be opened for remote use.", c.Name).
			WithFix("Make one with `kairos connection add phone`, and grant it what it needs.")
	}
	state, err := remoteStateOf(s)
	if err != nil {
		return "", err
	}
	if !state.On {
		return "", fault.New(fault.NotAllowed, "Remote access is off.").WithFix("Run `kairos remote on --url https://NAME` first.")
	}
	return state.Endpoint, remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		edit(file, file.Open(c.Name, c.PublicKey))
		return nil
	})
}

type tokenCmd struct{ named }

func (c tokenCmd) Run(s session) error {
	token := remoteaccess.NewToken()
	endpoint, err := openRemotely(s, c.Name, func(_ *remoteaccess.File, opened *remoteaccess.Opened) {
		opened.Token = remoteaccess.HashOf(token)
	})
	if err != nil {
		return err
	}
	c.print(struct {
		Endpoint string `json:"endpoint"`
		Token    string `json:"token"`
	}{endpoint, token}, func() {
		fmt.Printf("Address: %s\nHeader:\n  Authorization: Bearer %s\n", endpoint, token)
		screen.Printf("It is shown only now, and replaces any earlier token of %s.\n`kairos remote revoke %[1]s` ends it.\n", c.Name)
	})
	return nil
}

type pairCmd struct{ named }

func (c pairCmd) Run(s session) error {
	code := remoteaccess.NewPairingCode()
	endpoint, err := openRemotely(s, c.Name, func(file *remoteaccess.File, opened *remoteaccess.Opened) {
		file.Pairing = &remoteaccess.Pairing{PublicKey: opened.PublicKey, Code: remoteaccess.PairingHash(code), Began: clock.Now()}
	})
	if err != nil {
		return err
	}
	c.print(struct {
		Endpoint string `json:"endpoint"`
		Code     string `json:"code"`
	}{endpoint, code}, func() {
		screen.Printf("1. In the client, add a connector with the address\n     %s\n", endpoint)
		screen.Printf("2. Type this code into its sign-in page within five minutes:\n     %s\n", code)
		screen.Println("3. Click Allow in the dialog on this Mac.")
	})
	return nil
}

func errNotOpen(name string) error {
	return fault.New(fault.NotFound, "The connection %s is not open for remote use.", name).
		WithFix("`kairos remote status` lists those that are. `kairos remote pair` and `kairos remote token` open one.")
}

func (n named) setRemoteWrites(s session, mayWrite bool) error {
	c, err := loadConnection(s, n.Name)
	if err != nil {
		return err
	}
	var state openedState
	err = remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		opened := file.WithKey(c.PublicKey)
		if opened == nil {
			return errNotOpen(c.Name)
		}
		opened.MayWrite = mayWrite
		state = openedState{Name: c.Name, MayWrite: mayWrite, HasToken: opened.Token != ""}
		return nil
	})
	if err == nil {
		n.print(state, func() {
			state.print()
			screen.Println("Reconnect the client, so that it reads the list of tools again.")
		})
	}
	return err
}

type allowWritesCmd struct{ named }

func (c allowWritesCmd) Run(s session) error { return c.setRemoteWrites(s, true) }

type readOnlyCmd struct{ named }

func (c readOnlyCmd) Run(s session) error { return c.setRemoteWrites(s, false) }

type remoteRevokeCmd struct{ named }

func (c remoteRevokeCmd) Run(s session) error {
	name := strings.ToLower(c.Name)
	err := remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		if !slices.ContainsFunc(file.Opened, func(opened remoteaccess.Opened) bool { return opened.Name == name }) {
			return errNotOpen(name)
		}
		file.Close(name)
		return nil
	})
	if err == nil {
		c.print(struct {
			Revoked string `json:"revoked"`
		}{name}, func() { screen.Printf("Closed %s for remote use. Its tokens are refused from now on.\n", name) })
	}
	return err
}
