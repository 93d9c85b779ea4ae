package install

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/launchd"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/keys"
)

const adHoc = "-"

// work is how the Mac differs from what is wanted.
type work struct {
	rebuild bool
	stamp   string
	// files maps paths to their new content, or to nil for removal.
	files map[string][]byte
	// stop lists the loaded agents that must go, and start those to load after that.
	stop  []launchd.Agent
	start []launchd.Agent
	// first is true without a settings file; access when keys, connections or modes need work.
	first, access, link, entry bool
}

func (in *installer) identity() string {
	_, earlier := launchd.Bundle(in.home.Bundle()).Source()
	return cmp.Or(in.Sign, earlier, adHoc)
}

func (in *installer) plan(ctx context.Context) (w work, err error) {
	bundle := launchd.Bundle(in.home.Bundle())
	stamp, identity := bundle.Source()
	// Signing changed the installed programs, so they keep the stamp that they came with.
	if installed, _ := filepath.EvalSymlinks(bundle.Programs()); installed == in.source {
		w.stamp = stamp
	} else if w.stamp, err = launchd.Stamp(in.source); err != nil {
		return w, fault.New(fault.NotFound, "kairos, kairos-bus and kairos-reader must lie side by side: %v.", err).WithFix("Download Kairos again, and run the install.sh that comes with it.")
	}
	w.rebuild = w.stamp != stamp || in.identity() != identity || bundle.Verify(ctx) != nil

	w.files = map[string][]byte{}
	want := func(path string, content []byte) bool {
		existing, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(existing, content) {
			w.files[path] = content
		}
		return w.files[path] != nil
	}
	existing, missing := os.ReadFile(in.home.Settings())
	settings, err := in.settings.Render(existing)
	if err != nil {
		return w, err
	}
	w.first = missing != nil
	want(in.home.Settings(), settings)
	if in.Config != "" {
		want(in.claude.Client.Remembered(in.home))
	}
	if err := in.planAgents(ctx, &w, want); err != nil {
		return w, err
	}
	w.access = w.access || checkup.Exposed(in.home) != nil || !in.connectionsIntact()
	target, err := os.Readlink(in.home.Link())
	_, absent := os.Lstat(in.home.Link())
	// A file of that name that is no link is somebody's own.
	w.link = target != in.home.Binary(launchd.MainProgram) && (err == nil || absent != nil)
	w.entry = in.withClaude && !in.claude.Entry.Starts(in.home) && !in.leavesClaudeToExtension()
	return w, nil
}

// leavesClaudeToExtension is false for a whole run of the installer, since the extension may be gone by then.
func (in *installer) leavesClaudeToExtension() bool {
	changesItsSettings := in.changesByFlag() && in.Config == "" && clientconfig.ExtensionWasUsed(in.home)
	return in.claude.Entry == nil && (in.ByExtension || changesItsSettings)
}

// wantedAgents has the menu's as it was chosen, and the other optional ones as they are.
func (in *installer) wantedAgents() []launchd.Agent {
	agents := slices.DeleteFunc(launchd.Wanted(in.home, in.settings.Apps), func(agent launchd.Agent) bool { return agent == wire.Menu })
	if in.withMenu {
		agents = append(agents, wire.Menu)
	}
	return agents
}

func (in *installer) planAgents(ctx context.Context, w *work, want func(string, []byte) bool) error {
	loaded, err := launchd.Loaded(ctx)
	if err != nil {
		return err
	}
	retire := func(agent launchd.Agent) {
		if _, is := loaded[agent]; is {
			w.stop = append(w.stop, agent)
		}
	}
	wanted := in.wantedAgents()
	for _, agent := range launchd.Installed(in.home) {
		if !slices.Contains(wanted, agent) {
			w.files[agent.PlistPath(in.home)] = nil
			retire(agent)
		}
	}
	for _, agent := range wanted {
		plist, err := agent.Plist(in.home)
		if err != nil {
			return err
		}
		_, _, keyless := agentKey(agent).Load(in.home)
		w.access = w.access || keyless != nil
		_, isLoaded := loaded[agent]
		plistChanges := want(agent.PlistPath(in.home), plist)
		if plistChanges || w.rebuild || keyless != nil || !isLoaded {
			retire(agent)
			w.start = append(w.start, agent)
		}
	}
	return nil
}

func agentKey(agent launchd.Agent) keys.Owner {
	return keys.Owner{Kind: keys.Agent, Name: string(agent)}
}

// connectionsIntact reports that the file has the present format, the terminal's connection, and a key for each.
func (in *installer) connectionsIntact() bool {
	file, err := connections.Load(in.home)
	if err != nil || file.Version != connections.Format {
		return false
	}
	if _, absent := file.Named(connections.Claude); absent != nil && in.withClaude {
		return false
	}
	_, err = file.Named(connections.Terminal)
	return err == nil && !slices.ContainsFunc(file.Connections, func(c connections.Connection) bool { return !c.HasKey(in.home) })
}
