// Package jxa is the simulated osascript: a general host for JavaScript for Automation, with
// Apple Events (see Application) and the ObjC bridge (see Bridged).
package jxa

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"

	"kairos/cmd/kairos-sim/internal/mac"
)

// Host holds what scripts can reach.
type Host struct {
	Applications []*Application
	// Frameworks gives the classes and constants that ObjC.import adds to $, by framework.
	Frameworks map[string]func(*Script) map[string]any
	// PrivateFrameworks are loaded through NSBundle, by their paths.
	PrivateFrameworks map[string]PrivateFramework

	compiled sync.Map // source -> *goja.Program
	// statusItems are in the menu bar now. The Mac's lock guards them.
	statusItems []*statusItem
}

// Script is one run of osascript.
type Script struct {
	loadedClasses map[string]Bridged
	*mac.Process
	// WaitsInVain says that only another process can end this one's wait. Its run loop then takes
	// some real time, or the virtual clock would pass its deadline before any other could start.
	WaitsInVain bool

	host    *Host
	vm      *goja.Runtime
	symbols map[string]any
	// nativeDate is Date without the Mac's zone, and quicker.
	nativeDate goja.Value
	// specifiers finds the specifier behind a JavaScript proxy.
	specifiers map[*goja.Object]*specifier
	// isNil holds that method for objects and for nil.
	isNil map[bool]goja.Value
	// blocks wait for the run loop to turn.
	blocks []func()
	// numericBooleans makes a BOOL arrive as 0 or 1, and throws names a selector that fails.
	numericBooleans bool
	throws          string

	// lastWords is what a framework prints as the process ends.
	lastWords string

	// The rest is for a script that runs as an application.
	isAccessory bool
	clicks      chan *menuItem
	observers   []observer
	// awaitedInput is nil unless the script waits for data, and availableInput unless some came.
	awaitedInput   <-chan []byte
	availableInput *nsData
}

// Error is an Apple Event error.
type Error struct {
	Number int
	Text   string
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%d)", e.Text, e.Number) }

// The errors that apps answer with.
var (
	ErrNotRunning    = &Error{-600, "Application isn't running."}
	ErrQuit          = &Error{-609, "Connection is invalid."}
	ErrCoercion      = &Error{-1700, "Can't convert types."}
	ErrNotHandled    = &Error{-1708, "Message not understood."}
	ErrTimedOut      = &Error{-1712, "AppleEvent timed out."}
	ErrBadIndex      = &Error{-1719, "Invalid index."}
	ErrNoSuchObject  = &Error{-1728, "Can't get object."}
	ErrTooLarge      = &Error{-1741, "An error occurred."}
	ErrNotPermitted  = &Error{-1743, "An error occurred."}
	ErrHandlerFailed = &Error{-10000, "AppleEvent handler failed."}
	ErrNotModifiable = &Error{-10006, "Can't set that."}
	ErrNotSingle     = &Error{-10014, "Handler only handles single objects."}
)

// exit ends a script where no catch can see it.
type exit struct {
	status int
	stderr string
}

// Crash ends the script as a segmentation fault would.
func (s *Script) Crash(why string) { panic(exit{139, why}) }

// Osascript is the program.
func (h *Host) Osascript(p *mac.Process) (status int) {
	source, argv, err := parseArguments(p)
	if err != nil {
		return p.Fail(1, "osascript: %v", err)
	}
	s := &Script{Process: p, host: h, vm: goja.New(), symbols: map[string]any{}, specifiers: map[*goja.Object]*specifier{}}
	defer context.AfterFunc(p.Killed, func() { s.vm.Interrupt("killed") })()
	defer s.removeStatusItems()
	defer func() { p.Stdout.WriteString(s.lastWords) }()
	defer func() {
		if cause := recover(); cause != nil {
			ended, ok := cause.(exit)
			if !ok {
				panic(cause)
			}
			status = p.Fail(ended.status, "%s", ended.stderr)
		}
	}()
	s.locked(func() {
		p.Spend(140 * time.Millisecond)
		s.numericBooleans = p.Mac.Switch("eventkit.booleans") == "number"
		s.throws = p.Mac.Switch("eventkit.throws")
	})
	s.defineGlobals()
	result, err := h.evaluate(s.vm, source)
	if run, ok := goja.AssertFunction(s.vm.Get("run")); ok && err == nil {
		result, err = run(goja.Undefined(), s.toJS(nil, argv))
	}
	if err != nil {
		return p.Fail(1, "execution error: Error: %s", describe(err))
	}
	if !goja.IsUndefined(result) {
		text := result.String()
		p.Stdout.Grow(len(text) + 1)
		p.Stdout.WriteString(text)
		p.Stdout.WriteByte('\n')
	}
	return 0
}

func (h *Host) evaluate(vm *goja.Runtime, source string) (goja.Value, error) {
	program, known := h.compiled.Load(source)
	if !known {
		var err error
		if program, err = goja.Compile("", source, false); err != nil {
			return nil, err
		}
		h.compiled.Store(source, program)
	}
	return vm.RunProgram(program.(*goja.Program))
}

func parseArguments(p *mac.Process) (source string, argv []string, err error) {
	var lines []string
	language, args := "AppleScript", p.Args
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "-" {
		if args[0] == "--" {
			args = args[1:]
			break
		}
		if len(args) < 2 || !strings.Contains("-l -e -s", args[0]) {
			return "", nil, fmt.Errorf("illegal option %s", args[0])
		}
		switch args[0] {
		case "-l":
			language = args[1]
		case "-e":
			lines = append(lines, args[1])
		}
		args = args[2:]
	}
	text := []byte(strings.Join(lines, "\n"))
	if lines == nil {
		if len(args) == 0 || args[0] == "-" {
			text, err = io.ReadAll(p.Stdin)
		} else if text, err = os.ReadFile(p.Abs(args[0])); strings.HasSuffix(args[0], ".js") {
			language = "JavaScript"
		}
		args = args[min(1, len(args)):]
	}
	if err == nil && language != "JavaScript" {
		err = errors.New("syntax error: only JavaScript is simulated (-2740)")
	}
	return string(text), args, err
}

func describe(err error) string {
	thrown, ok := errors.AsType[*goja.Exception](err)
	if !ok {
		return err.Error() + " (-2700)"
	}
	number := int64(-2700)
	if object, ok := thrown.Value().(*goja.Object); ok && object.Get("errorNumber") != nil {
		number = object.Get("errorNumber").ToInteger()
	}
	return fmt.Sprintf("%s (%d)", thrown.Value(), number)
}

// locked does work with the Mac locked, and then ends the script if its caller has given up.
func (s *Script) locked(work func()) {
	before := s.Spent()
	var sleeps bool
	func() {
		s.Mac.Lock()
		defer s.Mac.Unlock()
		if s.Killed.Err() != nil {
			panic(exit{137, "killed"})
		}
		sleeps = s.Mac.Sleeps()
		work()
	}()
	if sleeps {
		select {
		case <-time.After(s.Spent() - before):
		case <-s.Killed.Done():
		}
	}
	if s.Overdue() {
		panic(exit{1, "execution error: Error: Error: " + ErrTimedOut.Error()})
	}
}

// Write makes a change to an app, as that app's fault switch allows. The Mac must be locked.
// Apple Events come here by themselves; a framework calls it where it commits.
func (s *Script) Write(app string, change func() error) error {
	fault := s.Mac.Switch("fault." + app)
	s.Mac.Put("fault."+app, "none")
	var err error
	switch fault {
	case "none", "die-after", "hang-after":
		err = change()
	case "land-late":
		s.Mac.Later(s.Limit+time.Minute, func() { _ = change() })
	case "quit":
		s.Mac.Put("running."+app, "false")
		return ErrQuit
	}
	switch fault {
	case "die-before", "die-after":
		s.Crash("Segmentation fault")
	case "hang-before", "hang-after", "land-late":
		s.Hang()
	}
	return err
}

func (s *Script) throw(err error) {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{-2700, err.Error()}
	}
	object, _ := s.vm.New(s.vm.Get("Error"), s.vm.ToValue(failure.Text))
	_ = object.Set("errorNumber", failure.Number)
	panic(object)
}
