// Package connect gives a client its entry and its connection, and takes both away again.
package connect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
)

// Setup is what one client is to get.
type Setup struct {
	Client clientconfig.Client
	// Connection is the client's name, unless its earlier entry names another that exists.
	Connection string
	// IsNew says that the connection does not exist yet.
	IsNew bool
	// Read is nil to leave the connection's rights as they are.
	Read    []string
	Confirm config.Confirm
}

// For starts a setup. earlier is the entry that the client has now, or nil.
func For(home paths.Home, client clientconfig.Client, earlier *clientconfig.Entry) (Setup, error) {
	setup := Setup{Client: client, Connection: client.Name}
	existing, err := connections.Load(home)
	if err != nil {
		return setup, err
	}
	// Someone chose that connection, perhaps for its fewer rights.
	if chosen, err := existing.Named(earlier.NamedConnection()); err == nil {
		setup.Connection = chosen.Name
	}
	_, absent := existing.Named(setup.Connection)
	setup.IsNew = absent != nil
	return setup, nil
}

// AskWhatItMayRead sets Read to some of the apps. Without a person, that is all of them.
func (s *Setup) AskWhatItMayRead(person ask.Person, apps []string) error {
	question := fmt.Sprintf("Which apps may %s read? (%s, all or none)", s.Client.Title, strings.Join(apps, ", "))
	return person.Text(question, access.All, func(list string) error { return s.SetRead(list, apps) })
}

// SetRead takes a list as people type it.
func (s *Setup) SetRead(list string, apps []string) error {
	chosen, err := config.ParseApps(list, apps)
	s.Read = append([]string{}, chosen...)
	return err
}

// Entry is what the client's file is to hold. The earlier entry's variables can limit the client, so they stay.
func (s Setup) Entry(home paths.Home, earlier *clientconfig.Entry) clientconfig.Entry {
	entry := s.Client.EntryAs(home, s.Connection)
	switch {
	case earlier == nil:
	case entry.Env == nil:
		entry.Env = earlier.Env
	default:
		maps.Copy(entry.Env, earlier.Env)
	}
	return entry
}

// IsIn reports whether the file needs no change.
func (s Setup) IsIn(home paths.Home, file *clientconfig.Config) bool {
	return file.Entry.Starts(home) && file.Entry.Connection() == s.Connection && maps.Equal(file.Entry.Env, s.Entry(home, file.Entry).Env)
}

// Apply edits the file and then the connection: a file that cannot be edited must not leave rights behind.
func (s Setup) Apply(home paths.Home, file *clientconfig.Config) (backup string, err error) {
	if !s.IsIn(home, file) {
		if backup, err = file.Write(new(s.Entry(home, file.Entry))); err != nil {
			return backup, err
		}
	}
	if err := s.Client.NotePlace(home); err != nil {
		return backup, err
	}
	if s.Client.Name == connections.Claude && s.Client.File != clientconfig.Claude(home).File {
		path, content := s.Client.Remembered(home)
		if err := renameio.WriteFile(path, content, 0o600); err != nil {
			return backup, err
		}
	}
	return backup, s.SaveConnection(home)
}

// SaveConnection makes the connection if it is new, and gives it what was chosen.
func (s Setup) SaveConnection(home paths.Home) error {
	settings, err := config.Load(home)
	if err != nil {
		return err
	}
	return connections.Update(home, func(all *connections.File) error {
		connection, err := all.Named(s.Connection)
		if err != nil {
			connection, err = Add(home, settings, all, s.Connection)
		}
		if err != nil {
			return err
		}
		connection.Confirm = cmp.Or(s.Confirm, connection.Confirm)
		if s.Read != nil {
			grantReading(connection, s.Read)
		}
		return nil
	})
}

func grantReading(connection *connections.Connection, apps []string) {
	for _, app := range access.Apps {
		rule := access.Rule{App: app, ID: access.All, Actions: []access.Action{access.Read}}
		if slices.Contains(apps, app) {
			connection.Grant(rule)
		} else {
			connection.Revoke(rule)
		}
	}
}

// Entries lists the clients' files whose entry starts this Kairos. It passes over invalid ones.
func Entries(home paths.Home) []*clientconfig.Config {
	var files []*clientconfig.Config
	for _, client := range clientconfig.Everywhere(home) {
		if file, err := client.Read(home); err == nil && file.Entry.Starts(home) {
			files = append(files, file)
		}
	}
	return files
}

// Users lists those of Entries that act as this connection.
func Users(home paths.Home, connection string) []*clientconfig.Config {
	return slices.DeleteFunc(Entries(home), func(file *clientconfig.Config) bool {
		return !strings.EqualFold(file.Entry.Connection(), connection)
	})
}
