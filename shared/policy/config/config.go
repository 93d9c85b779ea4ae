// Package config reads and writes the settings file.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
)

// Format is the version of the file that this Kairos writes.
const Format = 2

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

// Index says where the index of Mail and Notes is kept.
type Index string

// The places.
const (
	IndexMemory Index = "memory"
	IndexDisk   Index = "disk"
)

// Settings is the content of config.toml.
type Settings struct {
	// Version is the format that the file is stored in. The other fields always mean what they do in Format.
	Version         int      `toml:"version" comment:"Kairos' settings. Edits apply on the next call."`
	Apps            []string `toml:"apps" comment:"The apps that clients can use. After adding one, run: kairos install"`
	Write           []string `toml:"write" comment:"The apps that may be changed: calendar, reminders, contacts, notes, mail, music."`
	Confirm         Confirm  `toml:"confirm" comment:"on: preview a change first. off: act at once. dialog: ask in a macOS dialog."`
	AskForRights    bool     `toml:"ask_for_rights" comment:"Ask in a dialog when a connection may read a collection but lacks one action there."`
	MusicLog        bool     `toml:"music_log" comment:"Note Music's play counts every hour, to build a listening history."`
	MaxResultChars  int      `toml:"max_result_chars" comment:"Larger results come in parts (5000 to 100000)."`
	Files           string   `toml:"files" comment:"Attachments are saved to, and taken from, one folder per connection in here."`
	NotesTrashNames []string `toml:"notes_trash_names" comment:"More names of Notes' Recently Deleted folder, if Kairos does not know yours."`
	Background      bool     `toml:"background,commented" comment:"Keep what Kairos knows of the apps current while a client is in use."`
	Index           Index    `toml:"index,commented" comment:"memory: keep nothing of Mail and Notes on disk. disk: keep an index, with texts, in ~/Library/Caches/Kairos."`
	OthersCalendars []string `toml:"others_calendars,commented" comment:"Calendars of other people: shown, but they block no time and clash with nothing."`
	ReminderExtras  bool     `toml:"reminder_extras,commented" comment:"Flags, tags and subtasks, through a private framework. Set it with: kairos install --reminder-extras on"`
	Views           bool     `toml:"views,commented" comment:"Draw days, plans and the listening history in clients that can."`
}

// Default is a new installation: everything readable, nothing writable.
func Default() Settings {
	return Settings{
		Version: Format, Apps: slices.Clone(access.Apps), Write: []string{}, Confirm: ConfirmOn,
		MaxResultChars: 20_000, Files: "~/Kairos Files", NotesTrashNames: []string{}, OthersCalendars: []string{},
		Background: true, Index: IndexMemory, Views: true,
	}
}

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

// ErrNewer is the error for a file whose format this Kairos does not know yet.
func ErrNewer(path string) error {
	return fault.New(fault.NotAllowed, "%s was written by a newer Kairos.", path).
		WithFix("Quit the client and reopen it. If that does not help, install the newer Kairos again.")
}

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
	if settings.Version > Format {
		return Settings{}, ErrNewer(home.Settings())
	}
	if problem != "" {
		return Settings{}, fault.New(fault.NotAllowed, "The settings file %s is invalid at line %d: %s.", home.Settings(), line, problem).
			WithFix("Correct that line. Until then Kairos refuses every call.")
	}
	return settings, nil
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
