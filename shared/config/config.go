// Package config reads and writes the settings file.
package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kairos/shared/access"
	"kairos/shared/fault"
	"kairos/shared/paths"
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

// Settings is the content of config.toml.
type Settings struct {
	Version         int      `toml:"version" comment:"Kairos' settings. Edits apply on the next call."`
	Apps            []string `toml:"apps" comment:"The apps that clients can use. After adding one, run: kairos install"`
	Write           []string `toml:"write" comment:"The apps that may be changed: calendar, reminders, notes, mail."`
	Confirm         Confirm  `toml:"confirm" comment:"on: preview a change first. off: act at once. dialog: ask in a macOS dialog."`
	AskForRights    bool     `toml:"ask_for_rights" comment:"Ask in a dialog when a connection may read a collection but lacks one action there."`
	MusicLog        bool     `toml:"music_log" comment:"Note Music's play counts every hour, to build a listening history."`
	MaxResultChars  int      `toml:"max_result_chars" comment:"Larger results come in parts (5000 to 100000)."`
	Files           string   `toml:"files" comment:"Attachments are saved to, and taken from, one folder per connection in here."`
	NotesTrashNames []string `toml:"notes_trash_names" comment:"More names of Notes' Recently Deleted folder, if Kairos does not know yours."`
}

// Default is a new installation: everything readable, nothing writable.
func Default() Settings {
	return Settings{
		Version: Format, Apps: slices.Clone(access.Apps), Write: []string{}, Confirm: ConfirmOn,
		MaxResultChars: 20_000, Files: "~/Kairos Files", NotesTrashNames: []string{},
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
	WithFix("Run ./install.sh, or `kairos install`.")

// Load reads the settings. An invalid file is an error that names the line.
func Load(home paths.Home) (Settings, error) {
	data, err := os.ReadFile(home.Settings())
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, ErrNotInstalled
	}
	if err != nil {
		return Settings{}, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return Settings{}, err
	}
	settings, line, problem := parse(data)
	if problem != "" {
		return Settings{}, fault.New(fault.NotAllowed, "The settings file %s is invalid at line %d: %s.", home.Settings(), line, problem).
			WithFix("Correct that line. Until then Kairos refuses every call.")
	}
	return settings, nil
}

func parse(data []byte) (settings Settings, line int, problem string) {
	settings = Default()
	settings.Version = 0
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&settings)
	if settings.Version > Format {
		return settings, lineOf(data, "version"), "it was written by a newer Kairos"
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ = unknown.Errors[0].Position()
		return settings, line, "there is no setting called " + strings.Join(unknown.Errors[0].Key(), ".")
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = syntax.Position()
		return settings, line, describe(syntax, data, line)
	}
	if err != nil {
		return settings, 1, strings.TrimPrefix(err.Error(), "toml: ")
	}
	key, problem := settings.check()
	if problem != "" {
		return settings, lineOf(data, key), key + " " + problem
	}
	return settings, 0, ""
}

func describe(syntax error, data []byte, line int) string {
	if lines := strings.Split(string(data), "\n"); line <= len(lines) && strings.ContainsAny(lines[line-1], "“”‘’„") {
		return `it has typographic quotation marks, where TOML needs straight ones (")`
	}
	return strings.TrimPrefix(syntax.Error(), "toml: ")
}

// check tidies the values and names the first key that is wrong.
func (s *Settings) check() (key, problem string) {
	var appsErr, writeErr error
	s.Apps, appsErr = ParseApps(strings.Join(s.Apps, ","), access.Apps)
	s.Write, writeErr = ParseApps(strings.Join(s.Write, ","), access.WritableApps)
	s.Confirm = Confirm(strings.ToLower(strings.TrimSpace(string(s.Confirm))))
	switch {
	case s.Version < 1:
		return "version", "must be 1"
	case appsErr != nil:
		return "apps", appsErr.Error()
	case writeErr != nil:
		return "write", writeErr.Error()
	case !s.Confirm.Valid():
		return "confirm", `must be "on", "off" or "dialog"`
	case s.MaxResultChars < LeastResultChars || s.MaxResultChars > MostResultChars:
		return "max_result_chars", "must be from 5000 to 100000"
	case !filepath.IsAbs(s.Files) && !strings.HasPrefix(s.Files, "~/"):
		return "files", "must start with / or ~/"
	}
	return "", ""
}

func assignment(key string) *regexp.Regexp {
	return regexp.MustCompile(`(?mi)^[ \t]*"?` + key + `"?[ \t]*=[ \t]*(\[[^\]]*\]|"[^"\n]*"|'[^'\n]*'|[^\s#]*)`)
}

func lineOf(data []byte, key string) int {
	at := assignment(key).FindIndex(data)
	if at == nil {
		return 1
	}
	return 1 + bytes.Count(data[:at[0]], []byte("\n"))
}

// ParseApps reads a list of apps as flags and the environment give it: names, all or none.
func ParseApps(list string, valid []string) ([]string, error) {
	named := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return strings.ContainsRune(", ;\t", r) })
	for _, name := range named {
		if !slices.Contains(valid, name) && name != "all" && name != "none" {
			return nil, errors.New("cannot hold " + name + "; choose from " + strings.Join(valid, ", ") + ", all and none")
		}
	}
	return slices.DeleteFunc(slices.Clone(valid), func(app string) bool {
		return !slices.Contains(named, app) && !slices.Contains(named, "all")
	}), nil
}
