// Package shortcuts is the simulated program shortcuts, with the library that open adds to.
package shortcuts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"howett.net/plist"

	"kairos/cmd/kairos-sim/internal/mac"
	"kairos/cmd/kairos-sim/internal/tools"
)

// signature stands for the archive around a signed workflow.
const signature = "AEA1 simulated signature\n"

type shortcut struct {
	name     string
	workflow workflow
}

// Library is the user's shortcuts.
type Library struct {
	mac       *mac.Mac
	notes     Notes
	shortcuts []shortcut
	signings  int
	// Held is true while a run waits to be killed, for shortcuts.fault hold.
	Held atomic.Bool
}

// Install adds the program, and has open import signed files.
func Install(m *mac.Mac, programs map[string]mac.Program, opener *tools.Opener, notes Notes) *Library {
	l := &Library{mac: m, notes: notes}
	m.Define("shortcuts.import", "add", "ignore")
	m.Define("shortcuts.sign", "works", "flaky", "fails")
	m.Define("shortcuts.consent", "granted", "denied", "stall")
	m.DefineDoubt("shortcuts.if", "exact", "ignores-case")
	m.Define("shortcuts.fault", "none", "die-before", "die-after", "hang-before", "hang-after", "land-late", "ignore", "hold", "pause-after", "paused", "broken")
	programs["shortcuts"] = l.program
	opener.Handlers[".shortcut"] = l.open
	return l
}

// Names lists the shortcuts, a duplicate twice.
func (l *Library) Names() []string {
	names := []string{}
	for _, s := range l.shortcuts {
		names = append(names, s.name)
	}
	return names
}

// Edit does what the user can do in the app: delete by name, and add empty shortcuts.
func (l *Library) Edit(remove, add []string) {
	l.shortcuts = slices.DeleteFunc(l.shortcuts, func(s shortcut) bool { return slices.Contains(remove, s.name) })
	for _, name := range add {
		l.shortcuts = append(l.shortcuts, shortcut{name: name})
	}
}

func (l *Library) open(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data, signed := bytes.CutPrefix(data, []byte(signature))
	if !signed {
		return errors.New("importing unsigned shortcut files is not supported")
	}
	added := shortcut{name: strings.TrimSuffix(filepath.Base(path), ".shortcut")}
	if _, err = plist.Unmarshal(data, &added.workflow); err == nil && l.mac.Switch("shortcuts.import") == "add" {
		l.shortcuts = append(l.shortcuts, added)
	}
	return err
}

var shortOptions = map[string]string{"--input": "-i", "--input-path": "-i", "--output": "-o", "--output-path": "-o", "-m": "--mode"}

func (l *Library) program(p *mac.Process) int {
	options, words := map[string]string{}, []string(nil)
	for args := p.Args; len(args) > 0; args = args[1:] {
		name := args[0]
		if short := shortOptions[name]; short != "" {
			name = short
		}
		switch {
		case slices.Contains([]string{"-i", "-o", "--mode", "--output-type"}, name) && len(args) > 1:
			options[name] = args[1]
			args = args[1:]
		case strings.HasPrefix(name, "-"):
			return p.Fail(64, "Error: Unknown option '%s'", name)
		default:
			words = append(words, name)
		}
	}
	var err error
	switch {
	case slices.Equal(words, []string{"list"}):
		l.mac.Lock()
		defer l.mac.Unlock()
		p.Spend(140 * time.Millisecond)
		for _, name := range l.Names() {
			fmt.Fprintln(&p.Stdout, name)
		}
	case slices.Equal(words, []string{"sign"}):
		err = l.sign(p, options["-i"], options["-o"])
	case len(words) == 2 && words[0] == "run":
		err = l.run(p, words[1], options["-i"], options["-o"])
	default:
		return p.Fail(64, "USAGE: shortcuts run|list|sign")
	}
	if err != nil {
		return p.Fail(1, "Error: %v", err)
	}
	return 0
}

// failure is a message in Apple's words.
type failure string

func (f failure) Error() string { return string(f) }

// sign costs no virtual time, so that installing leaves a test's clock where it was set.
func (l *Library) sign(p *mac.Process, in, out string) error {
	data, err := os.ReadFile(p.Abs(in))
	var flow workflow
	if err == nil {
		_, err = plist.Unmarshal(data, &flow)
	}
	if err != nil || filepath.Ext(in) != ".shortcut" || out == "" {
		return failure("The file couldn’t be opened because it isn’t in the correct format.")
	}
	l.mac.Lock()
	defer l.mac.Unlock()
	l.signings++
	actions := slices.Clone(flow.Actions)
	for _, s := range l.shortcuts {
		actions = append(actions, s.workflow.Actions...)
	}
	seen := map[string]bool{}
	for _, a := range actions {
		seen[a.Parameters.text("UUID")] = true
	}
	if mode := l.mac.Switch("shortcuts.sign"); mode == "fails" || mode == "flaky" && l.signings%2 == 1 || len(seen) < len(actions) {
		return failure("Failed to modify some records")
	}
	return os.WriteFile(p.Abs(out), append([]byte(signature), data...), 0o644)
}

func (l *Library) run(p *mac.Process, name, in, out string) error {
	var input []byte
	var err error
	if in == "-" {
		input, err = io.ReadAll(p.Stdin)
	} else if in != "" {
		input, err = os.ReadFile(p.Abs(in))
	}
	if err != nil {
		return err
	}
	output, err := l.interpret(p, name, string(input))
	for l.isPaused() && p.Killed.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	if errors.Is(err, errHeld) {
		l.Held.Store(true)
		<-p.Killed.Done()
		l.Held.Store(false)
	}
	switch {
	case err != nil || output == "":
		return err
	case out == "" || out == "-":
		p.Stdout.WriteString(output)
		return nil
	}
	return os.WriteFile(p.Abs(out), []byte(output), 0o644)
}

// isPaused holds a run that has written, until shortcuts.fault is set anew.
func (l *Library) isPaused() bool {
	l.mac.Lock()
	defer l.mac.Unlock()
	return l.mac.Switch("shortcuts.fault") == "paused"
}

func (l *Library) interpret(p *mac.Process, name, input string) (string, error) {
	l.mac.Lock()
	defer l.mac.Unlock()
	p.Spend(time.Second)
	named := slices.DeleteFunc(slices.Clone(l.shortcuts), func(s shortcut) bool { return s.name != name })
	if len(named) != 1 {
		return "", failure("The operation couldn’t be completed. Couldn’t find shortcut")
	}
	r := runner{Process: p, notes: l.notes, outputs: map[string]any{}}
	if named[0].workflow.HasInput {
		r.input = input
	}
	return r.run(named[0].workflow.Actions)
}
