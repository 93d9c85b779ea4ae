package connect

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"kairos/services/journal"
	"kairos/services/notes"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/storage/signs"
)

// Add makes a connection without rights, which inherits nothing from a removed one of that name.
// Confirmations, plans, dialogs and remote tokens go by its key, which is new. The rest is done here.
func Add(home paths.Home, settings config.Settings, file *connections.File, name string) (*connections.Connection, error) {
	added, err := file.Add(home, name)
	if err != nil {
		return nil, err
	}
	// The namesake's files are the user's, and stay where they are.
	for number := 2; holdsFiles(settings.FilesOf(home, added.FolderName())); number++ {
		added.Folder = fmt.Sprintf("%s %d", added.Name, number)
	}
	signs.Seen(added.Name).Remove(home)
	return added, errors.Join(journal.NoteNewConnection(home, added.Name), notes.ForgetGuesses(added.Name))
}

func holdsFiles(folder string) bool {
	entries, err := os.ReadDir(folder)
	// What macOS keeps this command from listing, an agent may still be able to read.
	if _, absent := os.Stat(folder); err != nil && absent == nil {
		return true
	}
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() != ".DS_Store" })
}
