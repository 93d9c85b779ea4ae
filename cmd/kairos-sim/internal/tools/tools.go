// Package tools holds the small programs: codesign, lsregister, open, tccutil and sw_vers.
package tools

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

// SwVers is the program.
func SwVers(p *mac.Process) int {
	if len(p.Args) == 1 && (p.Args[0] == "-productVersion" || p.Args[0] == "--productVersion") {
		fmt.Fprintf(&p.Stdout, "%d.0\n", p.Mac.Version)
	} else {
		fmt.Fprintf(&p.Stdout, "ProductName:\t\tmacOS\nProductVersion:\t\t%d.0\nBuildVersion:\t\tsimulated\n", p.Mac.Version)
	}
	return 0
}

var services = map[string][]string{
	"Calendar": {"calendar"}, "Reminders": {"reminders"}, "AddressBook": {},
	"AppleEvents": {"contacts", "notes", "mail", "music"}, "All": mac.Apps,
}

// Tccutil is the program. Without a bundle id it would reset every app, which counts as destruction.
func Tccutil(p *mac.Process) int {
	if len(p.Args) < 2 || p.Args[0] != "reset" || services[p.Args[1]] == nil {
		return p.Fail(64, "tccutil: Usage: tccutil reset SERVICE [BUNDLE_ID]")
	}
	bundles, _ := filepath.Glob(filepath.Join(p.Mac.Dir, "*", "Applications", "*.app"))
	if len(p.Args) > 2 && !slices.ContainsFunc(bundles, func(b string) bool { return mac.BundleInfo(b, "CFBundleIdentifier") == p.Args[2] }) {
		return p.Fail(64, "tccutil: No such bundle identifier %q", p.Args[2])
	}
	p.Mac.Lock()
	defer p.Mac.Unlock()
	if len(p.Args) > 2 && !slices.Contains(p.Mac.Registered, p.Args[2]) {
		return p.Fail(64, "tccutil: No such bundle identifier %q: The operation couldn’t be completed. (OSStatus error -10814.)", p.Args[2])
	}
	if len(p.Args) == 2 {
		p.Mac.Stats.Destroyed++
	}
	for _, app := range services[p.Args[1]] {
		p.Mac.Put("permission."+app, "unasked")
	}
	return 0
}

// Lsregister is the program.
func Lsregister(p *mac.Process) int {
	if len(p.Args) != 2 || (p.Args[0] != "-f" && p.Args[0] != "-u") {
		return p.Fail(1, "lsregister: only -f and -u with one bundle are simulated")
	}
	id := mac.BundleInfo(p.Abs(p.Args[1]), "CFBundleIdentifier")
	if id == "" {
		return p.Fail(1, "failed to scan %s: -10811", p.Args[1])
	}
	p.Mac.Lock()
	defer p.Mac.Unlock()
	p.Mac.Registered = slices.DeleteFunc(p.Mac.Registered, func(known string) bool { return known == id })
	if p.Args[0] == "-f" {
		p.Mac.Registered = append(p.Mac.Registered, id)
	}
	return 0
}

// Opener is the program open.
type Opener struct {
	// Handlers open files by extension, as in ".shortcut", with the Mac locked.
	Handlers map[string]func(path string) error
	// Apps holds the names in mac.Apps by bundle id.
	Apps   map[string]string
	launch func(bundle string, args []string) error
}

// NewOpener makes an open that starts apps with launch.
func NewOpener(launch func(bundle string, args []string) error) *Opener {
	return &Opener{map[string]func(string) error{}, map[string]string{}, launch}
}

// Open is the program.
func (o *Opener) Open(p *mac.Process) int {
	args, passed := p.Args, []string(nil)
	if at := slices.Index(args, "--args"); at >= 0 {
		passed = args[at+1:]
		args = args[:at]
	}
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains([]string{"-W", "-n", "-g", "-j", "-gj", "-a"}, arg) })
	if len(args) == 0 {
		return p.Fail(1, "Usage: open [-W] [-n] [-g] [-a application] [file] [--args arguments]")
	}
	if len(args) == 2 && args[0] == "-b" {
		return o.openApp(p, args[1])
	}
	if len(args) == 3 && args[0] == "-b" {
		return openLink(p, args[1], args[2])
	}
	if len(args) == 1 && strings.Contains(args[0], "://") {
		return openLink(p, "", args[0])
	}
	for _, arg := range args {
		if err := o.open(p, p.Abs(arg), passed); err != nil {
			return p.Fail(1, "open: %s: %v", arg, err)
		}
	}
	return 0
}

func (o *Opener) openApp(p *mac.Process, bundleID string) int {
	app, known := o.Apps[bundleID]
	if !known {
		return p.Fail(1, "open: no application has the bundle identifier %s", bundleID)
	}
	p.Mac.Lock()
	defer p.Mac.Unlock()
	if p.IsLingering(app) {
		return failDying(p)
	}
	start(p, app)
	return 0
}

func failDying(p *mac.Process) int {
	return p.Fail(1, "_LSOpenURLsWithCompletionHandler() failed with error -600.")
}

// start launches an app, with the Mac locked.
func start(p *mac.Process, app string) (wasClosed bool) {
	if p.Mac.On("running." + app) {
		return false
	}
	p.Mac.Put("running."+app, "true")
	p.Mac.Stats.AppsOpened++
	p.Spend(3 * time.Second)
	return true
}

func (o *Opener) open(p *mac.Process, path string, args []string) error {
	if filepath.Ext(path) == ".app" {
		return o.launch(path, args)
	}
	handler := o.Handlers[filepath.Ext(path)]
	if handler == nil {
		return fmt.Errorf("no application knows how to open it")
	}
	p.Mac.Lock()
	defer p.Mac.Unlock()
	return handler(path)
}
