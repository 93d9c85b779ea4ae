package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/renameio/v2"

	"kairos/launchd"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/text/rawjson"
)

type tunnelCmd struct{ asJSON }

func (c tunnelCmd) Run(s session) error {
	if err := prepareTunnel(s.home); err != nil {
		return err
	}
	c.print(struct {
		Socket      string `json:"socket"`
		Cloudflared string `json:"cloudflared_config"`
	}{s.home.RemoteSocket(), cloudflaredFile(s.home)}, func() {
		printTunnels(s.home, "")
		fmt.Println("Then give Kairos the tunnel's address:\n  kairos remote on --url https://NAME")
	})
	return nil
}

func cloudflaredFile(home paths.Home) string { return home.Data("cloudflared.yml") }

// prepareTunnel writes cloudflared's configuration. No flag of a named tunnel takes a socket, and
// rules in the user's own file would win over one.
func prepareTunnel(home paths.Home) error {
	if launchd.Installed(home) == nil {
		return config.ErrNotInstalled
	}
	if err := paths.CheckSocket(home.RemoteSocket()); err != nil {
		return fault.New(fault.Unsupported, "The home folder's path is too long: %v.", err).WithFix("Use an account with a shorter name.")
	}
	rules := fmt.Appendf(nil, "# Kairos writes this file anew.\ningress:\n  - service: %s\n", rawjson.Of("unix:"+home.RemoteSocket()))
	return renameio.WriteFile(cloudflaredFile(home), rules, 0o600)
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// printTunnels leaves out the tunnels that cannot have the host's name, if that is known.
func printTunnels(home paths.Home, host string) {
	cloudflared := "cloudflared tunnel --config " + shellQuoted(cloudflaredFile(home))
	isQuick, isTailscale := strings.HasSuffix(host, ".trycloudflare.com"), strings.HasSuffix(host, ".ts.net")
	fmt.Print("Kairos opens no port: a tunnel connects to its socket.\nThe tunnel's operator may see all that passes, and the Mac must be awake.\n\n")
	if host == "" || isQuick {
		fmt.Printf(`With a quick tunnel of Cloudflare, which needs no account. It prints its
address, and each start gives another, for which clients must sign in again:
  %s --url http://localhost

`, cloudflared)
	}
	if !isQuick && !isTailscale {
		fmt.Printf(`With a named tunnel of Cloudflare, on a domain of yours:
  cloudflared tunnel login
  %[1]s create kairos
  %[1]s route dns kairos %[2]s
  %[1]s run kairos
For that domain, switch off "Block AI training bots": it refuses Claude's calls.

`, cloudflared, cmp.Or(host, "NAME"))
	}
	if host == "" || isTailscale {
		fmt.Printf(`With Tailscale's open-source tailscaled (brew install tailscale), on port 443.
Its two Mac apps are sandboxed, and probably cannot reach the socket:
  sudo tailscale funnel --bg %s

`, shellQuoted("unix:"+home.RemoteSocket()))
	}
}
