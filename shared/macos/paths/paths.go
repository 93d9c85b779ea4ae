// Package paths says where Kairos keeps its files.
package paths

import (
	"fmt"
	"os"
	"path/filepath"
)

// Home is a user's home folder.
type Home string

// Current is the home folder of this process.
func Current() Home { return Home(os.Getenv("HOME")) }

// Join names a file below the home folder.
func (h Home) Join(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// Data names a file in Kairos' data folder, or that folder itself.
func (h Home) Data(parts ...string) string {
	return h.Join("Library/Application Support/Kairos", filepath.Join(parts...))
}

// Settings is the file that people edit.
func (h Home) Settings() string { return h.Data("config.toml") }

// Connections holds the connections and their grants.
func (h Home) Connections() string { return h.Data("connections.json") }

// Journal is the database of changes.
func (h Home) Journal() string { return h.Data("journal.db") }

// Socket is where the bus listens. It is not in TMPDIR, which Claude does not pass on.
func (h Home) Socket() string { return h.Data("run", "bus.sock") }

// RemoteAccess holds what is open for remote use.
func (h Home) RemoteAccess() string { return h.Data("remote.json") }

// RemoteSocket is where the user's tunnel reaches Kairos.
func (h Home) RemoteSocket() string { return h.Data("run", "remote.sock") }

// Logs names a file in the log folder, or that folder itself.
func (h Home) Logs(name ...string) string {
	return h.Join("Library/Logs/Kairos", filepath.Join(name...))
}

// Caches names a file in the folder of what can be read again, or that folder itself.
func (h Home) Caches(name ...string) string {
	return h.Join("Library/Caches/Kairos", filepath.Join(name...))
}

// Index is an app's index on disk.
func (h Home) Index(app string) string { return h.Caches(app + ".db") }

// Bundle is the app that owns the macOS permissions.
func (h Home) Bundle() string { return h.Join("Applications/Kairos.app") }

// Binary names a program inside the bundle.
func (h Home) Binary(name string) string { return filepath.Join(h.Bundle(), "Contents/MacOS", name) }

// Link is the command for terminals.
func (h Home) Link() string { return h.Join(".local/bin/kairos") }

// CheckSocket refuses a path so long that macOS could not bind a socket to it.
func CheckSocket(path string) error {
	const longest = 103
	if length := len(path); length > longest {
		return fmt.Errorf("the path %s has %d bytes, and macOS allows a socket %d", path, length, longest)
	}
	return nil
}

// ExtensionMark exists once Claude Desktop has started Kairos from a .mcpb file.
func (h Home) ExtensionMark() string { return h.Data("run", "extension") }

// InstallLock is held while an installation can still fail and be taken back.
func (h Home) InstallLock() string { return h.Data("run", "install.lock") }
