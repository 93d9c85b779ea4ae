// Package connections is the only reader and writer of connections.json.
package connections

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/text/safetext"
)

// Format is the version of the file that this Kairos writes.
const Format = 2

// The connections that the installer makes.
const (
	Claude   = "claude"
	Terminal = "terminal"
)

// File is the content of connections.json.
type File struct {
	// Version is the format that the file is stored in. The rest always means what it does in Format.
	Version     int          `json:"version"`
	Paused      bool         `json:"paused,omitempty"`
	Connections []Connection `json:"connections"`
	// Narrowed names the connections that lose grants in the move to Format.
	Narrowed []string `json:"-"`
}

// Connection is one named client.
type Connection struct {
	Name string `json:"name"`
	// PublicKey is the public half of the connection's nkey.
	PublicKey string `json:"key"`
	Paused    bool   `json:"paused,omitempty"`
	// Confirm, when set, takes the place of the setting of that name.
	Confirm config.Confirm `json:"confirm,omitempty"`
	// Folder names its attachment folder, if the one with its name held files when it was added.
	Folder string `json:"folder,omitempty"`
	// SelfTest marks the temporary connection of `kairos selftest`.
	SelfTest bool          `json:"self_test,omitempty"`
	Grants   []access.Rule `json:"grants"`
	Revokes  []access.Rule `json:"revokes,omitempty"`
}

// FolderName is that of the connection's attachment folder.
func (c Connection) FolderName() string { return cmp.Or(c.Folder, c.Name) }

func validName(name string) bool {
	const lettersAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"
	return name != "" && len(name) <= 40 && strings.Contains(lettersAndDigits, name[:1]) && strings.Trim(name, lettersAndDigits+"-_") == ""
}

// Load reads the file. An invalid one is an error that names the line.
func Load(home paths.Home) (*File, error) {
	data, err := os.ReadFile(home.Connections())
	if errors.Is(err, fs.ErrNotExist) {
		return &File{Version: Format, Connections: []Connection{}}, nil
	}
	if err != nil {
		return nil, err
	}
	file, offset, problem := parse(data)
	if file.Version > Format {
		return nil, config.ErrNewer(home.Connections())
	}
	if problem != "" {
		line := 1 + bytes.Count(data[:max(0, min(offset, len(data)))], []byte("\n"))
		return nil, fault.New(fault.NotAllowed, "The connections file %s is invalid at line %d: %s.", home.Connections(), line, problem).
			WithFix("Correct that line, or move the file away and run `kairos install`. Until then Kairos refuses every call.")
	}
	if file.Version == 1 {
		file.toFormat2(home)
	}
	file.addUnsavedPauses(home)
	return file, nil
}

func parse(data []byte) (file *File, offset int, problem string) {
	file = &File{}
	decoder := json.NewDecoder(bytes.NewReader(data))
	// A misspelled "revokes" must not pass as none.
	decoder.DisallowUnknownFields()
	err := decoder.Decode(file)
	find := func(text string) int { return bytes.LastIndex(data, []byte(`"`+text+`"`)) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return file, int(syntax.Offset), syntax.Error()
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return file, int(mismatch.Offset), mismatch.Field + " cannot be a " + mismatch.Value
	}
	if err != nil {
		if _, field, ok := strings.Cut(err.Error(), `unknown field "`); ok {
			return file, find(strings.TrimSuffix(field, `"`)), `it has the unknown field "` + field
		}
		return file, len(data), "it ends too early"
	}
	if rest := bytes.TrimSpace(data[decoder.InputOffset():]); len(rest) > 0 {
		return file, bytes.LastIndex(data, rest), "text follows its end"
	}
	if file.Version < 1 {
		return file, 0, "version must be 2"
	}
	if value, kind := file.firstInvalid(); kind != "" {
		return file, find(value), safetext.Quote(value) + " is not a valid " + kind
	}
	return file, 0, ""
}

func (f *File) firstInvalid() (value, kind string) {
	for i, c := range f.Connections {
		if !validName(c.Name) || slices.ContainsFunc(f.Connections[:i], func(o Connection) bool { return o.Name == c.Name }) {
			return c.Name, "unique name"
		}
		if c.Folder != "" && (!strings.HasPrefix(c.Folder, c.Name+" ") || strings.Contains(c.Folder, "/")) {
			return c.Folder, "folder for this connection"
		}
		if c.Confirm != "" && !c.Confirm.Valid() {
			return string(c.Confirm), "way to confirm"
		}
		for _, rule := range slices.Concat(c.Grants, c.Revokes) {
			if !slices.Contains(access.Apps, rule.App) {
				return rule.App, "app"
			}
			for _, action := range rule.Actions {
				if !slices.Contains(access.Actions, action) {
					return string(action), "action"
				}
			}
		}
	}
	return "", ""
}

// Update edits the file under a lock, and leaves it alone when edit fails or changes nothing.
func Update(home paths.Home, edit func(*File) error) error {
	lock := flock.New(home.Data("run", "connections.lock"))
	if err := lock.Lock(); errors.Is(err, fs.ErrNotExist) {
		return config.ErrNotInstalled
	} else if err != nil {
		return notSaved(err)
	}
	defer lock.Close()
	file, err := Load(home)
	if err != nil {
		return err
	}
	if err := edit(file); err != nil {
		return err
	}
	file.Version = Format
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	if existing, _ := os.ReadFile(home.Connections()); !bytes.Equal(existing, data) {
		if err := renameio.WriteFile(home.Connections(), data, 0o600); err != nil {
			return notSaved(err)
		}
	}
	return dropUnsavedPauses(home)
}

func notSaved(cause error) error {
	return fault.New(fault.Unavailable, "The connections could not be saved: %v.", cause).
		WithFix("Free some disk space, and try again. `kairos health` checks the disk.")
}

// Named finds a connection, or fails with the names that exist.
func (f *File) Named(name string) (*Connection, error) {
	var names []string
	for i, c := range f.Connections {
		if strings.EqualFold(c.Name, name) {
			return &f.Connections[i], nil
		}
		names = append(names, c.Name)
	}
	return nil, fault.New(fault.NotFound, "There is no connection called %s.", safetext.Quote(name)).
		WithFix("Use one of: %s. Or make it with `kairos connection add`.", strings.Join(names, ", "))
}
