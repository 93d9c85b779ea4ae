package daemon

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/launchd"
	"kairos/cmd/kairos-sim/internal/mac"
	"kairos/cmd/kairos-sim/internal/relay"
	"kairos/cmd/kairos-sim/internal/tools"
)

// Options describe a machine to boot.
type Options struct {
	Dir, Home, World, Zone string
	Version, Owner         int
	// Doubts, if set, is the seed from which every doubt is chosen. The world's switches win over it.
	Doubts *uint64
	// StandIn, if set, is linked as the macOS programs in place of the running one.
	StandIn string
}

// Machine is a Mac with its apps and programs.
type Machine struct {
	Mac      *mac.Mac
	Host     *jxa.Host
	Programs map[string]mac.Program
	// Opener is the program open, to which an app can add the files that it opens.
	Opener *tools.Opener

	launchd *launchd.Launchd
	signer  *tools.Signer
	apps    []mac.App
	alarms  alarms
}

// Assemble builds a machine and loads its world, without starting anything.
func Assemble(o Options) (*Machine, error) {
	zone, err := time.LoadLocation(o.Zone)
	if err != nil {
		return nil, err
	}
	m := &Machine{
		Mac:  mac.New(o.Dir, filepath.Join(o.Dir, o.Home), o.Version, zone),
		Host: &jxa.Host{Frameworks: map[string]func(*jxa.Script) map[string]any{}},
	}
	m.alarms.all = map[net.Conn]alarm{}
	m.launchd = launchd.New(m.Mac)
	m.signer = tools.NewSigner(m.Mac)
	m.Opener = tools.NewOpener(m.launchd.Open)
	m.Programs = map[string]mac.Program{
		"osascript": m.Host.Osascript, "launchctl": m.launchd.Launchctl, "codesign": m.signer.Codesign,
		"open": m.Opener.Open, "tccutil": tools.Tccutil, "lsregister": tools.Lsregister, "sw_vers": tools.SwVers,
	}
	for _, app := range installed {
		m.apps = append(m.apps, app.start(m))
	}
	for _, app := range m.Host.Applications {
		m.Opener.Apps[app.BundleID] = app.Key
	}
	if o.Doubts != nil {
		m.Mac.ChooseDoubts(*o.Doubts)
	}
	if o.World == "" {
		return m, m.load(filepath.Join(o.Dir, "no world"))
	}
	if _, err := os.Stat(o.World); err != nil {
		return nil, err
	}
	return m, m.load(o.World)
}

func (m *Machine) load(world string) error {
	var switches map[string]string
	if err := mac.World(world).Section("switches", &switches); err != nil {
		return err
	}
	for key, value := range switches {
		if err := m.Mac.Set(key, value); err != nil {
			return err
		}
	}
	for _, app := range m.apps {
		if err := app.Load(mac.World(world)); err != nil {
			return err
		}
	}
	return nil
}

func (m *Machine) layOut(standIn string) error {
	dir := m.Mac.Dir
	self, err := os.Executable()
	err = errors.Join(err, os.RemoveAll(filepath.Join(dir, "bin")), os.RemoveAll(relay.Socket(dir)), os.RemoveAll(alarmSocket(dir)),
		os.MkdirAll(m.Mac.Home, 0o700), os.Mkdir(filepath.Join(dir, "bin"), 0o700),
		os.WriteFile(filepath.Join(dir, "home-path"), []byte(m.Mac.Home), 0o600), m.publishZone(), m.Mac.PublishClock())
	for _, name := range relay.Programs {
		err = errors.Join(err, os.Symlink(cmp.Or(standIn, self), filepath.Join(dir, "bin", name)))
	}
	return err
}

func (m *Machine) publishZone() error {
	return os.WriteFile(filepath.Join(m.Mac.Dir, "zone"), []byte(m.Mac.Zone().String()), 0o600)
}

// control carries out one of kairos-sim's own commands.
func (m *Machine) control(command string, p *mac.Process) error {
	if command == "wait" {
		return m.wait(p)
	}
	m.Mac.Lock()
	defer m.Mac.Unlock()
	printer := json.NewEncoder(&p.Stdout)
	printer.SetIndent("", "  ")
	printer.SetEscapeHTML(false)
	switch command {
	case "add":
		return m.load(p.Args[0])
	case "set":
		return errors.Join(m.Mac.Set(p.Args[0], p.Args[1]), m.publishZone())
	case "menu":
		return m.Host.MenuBar(&p.Stdout, p.Args)
	case "stats":
		return printer.Encode(m.Mac.Stats)
	case "dump":
		state := map[string]any{"shown": m.Mac.Shown, "dialogs": m.Mac.Dialogs, "open_dialogs": m.Mac.OpenDialogs, "notifications": m.Mac.Notifications, "doubts": m.Mac.Doubts()}
		for _, app := range m.apps {
			maps.Copy(state, app.Dump())
		}
		return printer.Encode(state)
	}
	return fmt.Errorf("%s is not simulated", command)
}
