// Package shortcuts generates and runs the three shortcuts through which Kairos writes real
// headings, checklists and tables, and sees ticks.
package shortcuts

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kairos/shared/list"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
)

// The names carry the workflows' version, because no command can replace a shortcut.
const (
	Create = "Kairos: Create Note v2"
	Append = "Kairos: Append to Note v2"
	Read   = "Kairos: Read Note v2"
)

// Names lists the shortcuts that Kairos runs.
var Names = []string{Create, Append, Read}

// OldNames lists those of Kairos for Node. They lack a guard and are never run.
var OldNames = []string{
	"Kairos: Create Note", "Kairos: Append to Note", "Kairos: Read Note",
	"Kairos Notes Create", "Kairos Notes Append", "Kairos Notes Read",
}

// OldestMacOS is the first whose Notes takes Markdown from a shortcut.
const OldestMacOS = 26

// Library is the state of the user's library.
type Library struct {
	Missing, Duplicated []string
	// Outdated ones were made for another macOS, and use actions that this one lacks.
	Outdated []string
	// Old are those of OldNames that are still there.
	Old []string
}

// Usable reports whether each of the named shortcuts can be run.
func (s Library) Usable(names ...string) bool {
	unusable := slices.Concat(s.Missing, s.Duplicated, s.Outdated)
	return !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(unusable, name) })
}

// ReadLibrary lists the library, on a Mac with that major version.
func ReadLibrary(ctx context.Context, home paths.Home, macOS int) (Library, error) {
	out, err := program.Shortcuts.Output(ctx, nil, "list")
	if err != nil {
		return Library{}, err
	}
	copies := map[string]int{}
	for line := range strings.Lines(string(out)) {
		copies[strings.TrimSpace(line)]++
	}
	installed := Library{Old: list.Drop(OldNames, func(name string) bool { return copies[name] == 0 })}
	for _, name := range Names {
		madeFor, _ := os.ReadFile(recordPath(home, name))
		switch {
		case copies[name] == 0:
			installed.Missing = append(installed.Missing, name)
		case copies[name] > 1:
			installed.Duplicated = append(installed.Duplicated, name)
		case name != Read && len(madeFor) > 0 && string(madeFor) != generation(macOS):
			installed.Outdated = append(installed.Outdated, name)
		}
	}
	return installed, nil
}

// generation names the set of actions that a macOS has.
func generation(macOS int) string { return strconv.Itoa(min(macOS, 27)) }

// Path is where the signed file of a shortcut is kept. Shortcuts names it after the file.
func Path(home paths.Home, name string) string { return home.Data("shortcuts", name+".shortcut") }

func recordPath(home paths.Home, name string) string { return home.Data("shortcuts", name+".macos") }

// Sign generates the shortcut, signs it once into Path, and records which macOS it is for.
func Sign(ctx context.Context, home paths.Home, name string, macOS int) error {
	signed := Path(home, name)
	unsigned := filepath.Join(filepath.Dir(signed), "unsigned.shortcut")
	data, err := workflow(name, macOS)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(signed), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(unsigned, data, 0o600); err != nil {
		return err
	}
	defer os.Remove(unsigned)
	if err := os.RemoveAll(signed); err != nil {
		return err
	}
	if _, err := program.Shortcuts.Output(ctx, nil, "sign", "--mode", "anyone", "-i", unsigned, "-o", signed); err != nil {
		return err
	}
	if err := os.Chmod(signed, 0o600); err != nil {
		return err
	}
	return os.WriteFile(recordPath(home, name), []byte(generation(macOS)), 0o600)
}
