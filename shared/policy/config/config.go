// Package config reads and writes the settings file.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
)

// Format is the version of the file that this Kairos writes.
const Format = 1

// The bounds of one result, in characters.
const (
	LeastResultChars = 5_000
	MostResultChars  = 100_000
)

// Confirm says how a change is agreed to.
type Confirm string

// The ways to confirm.
const (
	ConfirmOn     Confirm = "on"
	ConfirmOff    Confirm = "off"
	ConfirmDialog Confirm = "dialog"
)

// Valid reports whether c is one of the three ways.
func (c Confirm) Valid() bool { return c == ConfirmOn || c == ConfirmOff || c == ConfirmDialog }

// Index says where the index of Mail and Notes is kept. Empty is IndexMemory.
type Index string

// The places.
const (
	IndexMemory Index = "memory"
	IndexDisk   Index = "disk"
)

// Settings is the content of config.toml.
type Settings struct {
	Version         int      `toml:"version" comment:"Kairos' settings. Edits apply on the next call."`
	Apps            []string `toml:"apps" comment:"The apps that clients can use. After adding one, run: kairos install"`
	Write           []string `toml:"write" comment:"The apps that may be changed: calendar, reminders, contacts, notes, mail, music."`
	Confirm         Confirm  `toml:"confirm" comment:"on: preview a change first. off: act at once. dialog: ask in a macOS dialog."`
	AskForRights    bool     `toml:"ask_for_rights" comment:"Ask in a dialog when a connection may read a collection but lacks one action there."`
	MusicLog        bool     `toml:"music_log" comment:"Note Music's play counts every hour, to build a listening history."`
	MaxResultChars  int      `toml:"max_result_chars" comment:"Larger results come in parts (5000 to 100000)."`
	Files           string   `toml:"files" comment:"Attachments are saved to, and taken from, one folder per connection in here."`
	NotesTrashNames []string `toml:"notes_trash_names" comment:"More names of Notes' Recently Deleted folder, if Kairos does not know yours."`

	// A `kairos mcp` of the first release refuses a file with any of the settings below, so each
	// is written only once it is chosen.

	// Background is nil for on.
	Background *bool `toml:"background,omitempty" comment:"Keep what Kairos knows of the apps current while a client is in use."`
	Index      Index `toml:"index,omitempty" comment:"memory: keep nothing of Mail and Notes on disk. disk: keep an index, with texts, in ~/Library/Caches/Kairos."`
	// Views is nil for on.
	Views *bool `toml:"views,omitempty" comment:"Draw days, plans and the listening history in clients that can."`
}

// Default is a new installation: everything readable, nothing writable.
func Default() Settings {
	return Settings{
		Version: Format, Apps: slices.Clone(access.Apps), Write: []string{}, Confirm: ConfirmOn,
		MaxResultChars: 20_000, Files: "~/Kairos Files", NotesTrashNames: []string{},
	}
}

// InBackground reports whether background work is switched on.
func (s Settings) InBackground() bool { return s.Background == nil || *s.Background }

// ShowsViews reports whether views are switched on.
func (s Settings) ShowsViews() bool { return s.Views == nil || *s.Views }

// FilesOf is the attachment folder of a connection.
func (s Settings) FilesOf(home paths.Home, connection string) string {
	if rest, ok := strings.CutPrefix(s.Files, "~/"); ok {
		return home.Join(rest, connection)
	}
	return filepath.Join(s.Files, connection)
}

// ErrNotInstalled is the error of Load when there is no settings file.
var ErrNotInstalled = fault.New(fault.Unavailable, "Kairos is not installed: its settings file is missing.").
	WithFix("Run `kairos install`.")

// Load reads the settings. An invalid file is an error that names the line.
func Load(home paths.Home) (Settings, error) {
	data, err := os.ReadFile(home.Settings())
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, ErrNotInstalled
	}
	if err != nil {
		return Settings{}, err
	}
	settings, line, problem := parse(asUTF8(data))
	if problem != "" {
		return Settings{}, fault.New(fault.NotAllowed, "The settings file %s is invalid at line %d: %s.", home.Settings(), line, problem).
			WithFix("Correct that line. Until then Kairos refuses every call.")
	}
	return settings, nil
}

// LoadTolerantly is Load for a program that may be older than the file. It passes over the
// settings and apps that it does not know, so nothing may be allowed on its word.
func LoadTolerantly(home paths.Home) (Settings, error) {
	settings, strictErr := Load(home)
	if !fault.Is(strictErr, fault.NotAllowed) {
		return settings, strictErr
	}
	data, _ := os.ReadFile(home.Settings())
	settings = Default()
	if toml.Unmarshal(asUTF8(data), &settings) != nil {
		return Settings{}, strictErr
	}
	settings.Apps = knownApps(settings.Apps, access.Apps)
	settings.Write = knownApps(settings.Write, access.WritableApps)
	if _, problem := settings.check(); problem != "" {
		return Settings{}, strictErr
	}
	return settings, nil
}

func knownApps(named, valid []string) []string {
	return slices.DeleteFunc(named, func(name string) bool {
		_, err := ParseApps(name, valid)
		return err != nil
	})
}

func splitApps(list string) []string {
	return strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return strings.ContainsRune(", ;\t", r) })
}

// ParseApps reads a list of apps as flags and the environment give it: names, all or none.
func ParseApps(list string, valid []string) ([]string, error) {
	named := splitApps(list)
	for _, name := range named {
		if !slices.Contains(valid, name) && name != "all" && name != "none" {
			return nil, errors.New("cannot hold " + name + "; choose from " + strings.Join(valid, ", ") + ", all and none")
		}
	}
	return slices.DeleteFunc(slices.Clone(valid), func(app string) bool {
		return !slices.Contains(named, app) && !slices.Contains(named, "all")
	}), nil
}
