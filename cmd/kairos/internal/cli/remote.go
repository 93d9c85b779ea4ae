package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/install"
	"kairos/launchd"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/remoteaccess"
	"kairos/shared/text/safetext"
)

type remoteCmd struct {
	Tunnel      tunnelCmd       `cmd:"" help:"Print the commands that start a tunnel, and write its configuration."`
	On          remoteOnCmd     `cmd:"" help:"Serve MCP on a unix socket, for a tunnel of your own."`
	Off         remoteOffCmd    `cmd:"" help:"Stop that. Tokens are kept for the next time."`
	Status      remoteStatusCmd `cmd:"" help:"Show the address and the connections that are open."`
	Pair        pairCmd         `cmd:"" help:"Print a code for the sign-in page of claude.ai or ChatGPT."`
	Token       tokenCmd        `cmd:"" help:"Print a token for a client that sends a header. It replaces the last."`
	AllowWrites allowWritesCmd  `cmd:"" help:"Let a connection use its write grants remotely too."`
	ReadOnly    readOnlyCmd     `cmd:"" help:"Take that back."`
	Revoke      remoteRevokeCmd `cmd:"" help:"Close a connection for remote use, and end its tokens."`
}

func (remoteCmd) Help() string {
	return `Examples:

	kairos remote tunnel
	kairos remote on --url https://kairos.example.com --for 2h
	kairos connection add phone
	kairos connection grant phone calendar all read
	kairos remote pair phone`
}

type remoteOnCmd struct {
	URL string        `required:"" placeholder:"https://NAME" help:"The tunnel's public address."`
	For time.Duration `placeholder:"2h" help:"Switch it off again after so long, as in 90m or 48h."`
	asJSON
}

func (c remoteOnCmd) Run(s session) error {
	address, err := remoteaccess.ParseURL(c.URL)
	if err != nil {
		return err
	}
	var until time.Time
	if c.For < 0 {
		return fault.New(fault.InvalidInput, "--for takes a length of time, such as 90m or 2h.")
	} else if c.For > 0 {
		until = clock.Now().Add(c.For)
	}
	if err := prepareTunnel(s.home); err != nil {
		return err
	}
	if err := install.SwitchRemoteOn(s, s.home, address, until); err != nil {
		return err
	}
	state, err := remoteStateOf(s)
	c.print(state, func() {
		_, host, _ := strings.Cut(address, "://")
		fmt.Println(state.headline() + ".")
		printTunnels(s.home, host)
		fmt.Printf(`Give a connection the rights that it needs, and pair it:
  kairos connection add phone
  kairos connection grant phone calendar all read
  kairos remote pair phone

The address for the client is %s
`, state.Endpoint)
	})
	return err
}

type remoteOffCmd struct{ asJSON }

func (c remoteOffCmd) Run(s session) error {
	if err := install.SwitchRemoteOff(s, s.home); err != nil {
		return err
	}
	c.print(remoteState{Connections: []openedState{}}, func() { fmt.Println("Remote access is off. You can stop the tunnel.") })
	return nil
}

type remoteState struct {
	On          bool          `json:"on"`
	Endpoint    string        `json:"endpoint,omitempty"`
	Until       string        `json:"until,omitempty"`
	Socket      string        `json:"socket,omitempty"`
	Connections []openedState `json:"connections"`
}

func (r remoteState) headline() string {
	if r.Until == "" {
		return "Remote access is on"
	}
	return "Remote access is on until " + r.Until
}

type openedState struct {
	Name     string   `json:"name"`
	MayWrite bool     `json:"may_write"`
	HasToken bool     `json:"has_token"`
	Clients  []string `json:"clients,omitempty"`
}

func remoteStateOf(s session) (remoteState, error) {
	state := remoteState{Connections: []openedState{}}
	file, err := remoteaccess.Load(s.home)
	if err != nil {
		return state, err
	}
	existing, err := connections.Load(s.home)
	if err != nil {
		return state, err
	}
	if file.URL != "" && slices.Contains(launchd.Installed(s.home), wire.Remote) {
		state.On = true
		state.Endpoint = file.Endpoint()
		state.Socket = s.home.RemoteSocket()
		if !file.Until.IsZero() {
			state.Until = dates.Time(file.Until.In(clock.Now().Location()))
		}
	}
	for _, c := range existing.Connections {
		opened := file.WithKey(c.PublicKey)
		if opened == nil {
			continue
		}
		one := openedState{Name: c.Name, MayWrite: opened.MayWrite, HasToken: opened.Token != ""}
		for _, signIn := range opened.SignIns {
			one.Clients = append(one.Clients, safetext.Quote(signIn.ClientName)+" since "+dates.Day(signIn.Allowed.In(clock.Now().Location())))
		}
		state.Connections = append(state.Connections, one)
	}
	return state, nil
}

type remoteStatusCmd struct{ asJSON }

func (c remoteStatusCmd) Run(s session) error {
	state, err := remoteStateOf(s)
	if err != nil {
		return err
	}
	c.print(state, func() {
		if state.On {
			fmt.Printf("%s.\nAddress: %s\nSocket:  %s\n", state.headline(), state.Endpoint, state.Socket)
		} else {
			fmt.Println("Remote access is off. `kairos remote on --url https://NAME` starts it.")
		}
		if len(state.Connections) == 0 {
			fmt.Println("No connection is open for remote use.")
		}
		for _, one := range state.Connections {
			one.print()
		}
	})
	return nil
}

func (o openedState) print() {
	rights := "read only"
	if o.MayWrite {
		rights = "may write where it is granted"
	}
	fmt.Printf("%s: %s\n", o.Name, rights)
	if o.HasToken {
		fmt.Println("  a token")
	}
	for _, name := range o.Clients {
		fmt.Println(" ", name)
	}
}
