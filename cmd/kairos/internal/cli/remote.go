package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/install"
	"kairos/launchd"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/remoteaccess"
	"kairos/shared/text/safetext"
)

type remoteCmd struct {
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

	kairos remote on --url https://kairos.example.com
	kairos connection add phone
	kairos connection grant phone calendar all read
	kairos remote pair phone`
}

type remoteOnCmd struct {
	URL string `required:"" placeholder:"https://NAME" help:"The tunnel's public address."`
	asJSON
}

func (c remoteOnCmd) Run(s session) error {
	address, err := remoteaccess.ParseURL(c.URL)
	if err != nil {
		return err
	}
	if launchd.Installed(s.home) == nil {
		return config.ErrNotInstalled
	}
	if err := paths.CheckSocket(s.home.RemoteSocket()); err != nil {
		return fault.New(fault.Unsupported, "The home folder's path is too long: %v.", err).WithFix("Use an account with a shorter name.")
	}
	if err := install.AddAgent(s, s.home, wire.Remote); err != nil {
		return err
	}
	if err := setRemoteURL(s, address); err != nil {
		return err
	}
	state, err := remoteStateOf(s)
	c.print(state, func() { printTunnels(state, address) })
	return err
}

// setRemoteURL ends the sign-ins of another address, whose tokens were issued for that one.
func setRemoteURL(s session, address string) error {
	return remoteaccess.Update(s.home, func(file *remoteaccess.File) error {
		file.URL = address
		file.Pairing = nil
		isForAnother := func(signIn remoteaccess.SignIn) bool { return address != "" && signIn.Resource != file.Endpoint() }
		for i := range file.Opened {
			file.Opened[i].SignIns = slices.DeleteFunc(file.Opened[i].SignIns, isForAnother)
		}
		return nil
	})
}

func printTunnels(state remoteState, address string) {
	_, host, _ := strings.Cut(address, "://")
	socket := strings.ReplaceAll(state.Socket, "'", `'\''`)
	fmt.Printf(`Remote access is on. Kairos opens no port: point a tunnel at its socket.
The tunnel's operator may see all that passes, and the Mac must be awake.

With a named tunnel of Cloudflare:
  cloudflared tunnel create kairos
  cloudflared tunnel route dns kairos %[1]s
  cloudflared tunnel run --unix-socket '%[2]s' kairos

With Tailscale:
  sudo tailscale funnel --bg 'unix:%[2]s'

Then give a connection the rights that it needs, and pair it:
  kairos connection add phone
  kairos connection grant phone calendar all read
  kairos remote pair phone

The address for the client is %[3]s
`, host, socket, state.Endpoint)
}

type remoteOffCmd struct{ asJSON }

func (c remoteOffCmd) Run(s session) error {
	// The agent goes first, so that a damaged file cannot keep remote access on.
	if err := install.RemoveAgent(s, s.home, wire.Remote); err != nil {
		return err
	}
	if err := os.RemoveAll(s.home.RemoteSocket()); err != nil {
		return err
	}
	if file, err := remoteaccess.Load(s.home); err == nil && file.URL != "" {
		if err := setRemoteURL(s, ""); err != nil {
			return err
		}
	}
	c.print(remoteState{Connections: []openedState{}}, func() { fmt.Println("Remote access is off. You can stop the tunnel.") })
	return nil
}

type remoteState struct {
	On          bool          `json:"on"`
	Endpoint    string        `json:"endpoint,omitempty"`
	Socket      string        `json:"socket,omitempty"`
	Connections []openedState `json:"connections"`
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
			fmt.Printf("Remote access is on.\nAddress: %s\nSocket:  %s\n", state.Endpoint, state.Socket)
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
