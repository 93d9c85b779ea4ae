package checkup

import (
	"fmt"
	"path/filepath"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/shared/api/health"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
)

// checkEntries has a check for Claude, and one for each other file that has an entry or should have.
func checkEntries(home paths.Home) []health.Check {
	existing, _ := connections.Load(home) // if it is invalid, the check of the connection shows that
	var checks []health.Check
	hasEntry := map[string]bool{}
	for _, client := range clientconfig.Everywhere(home) {
		file, err := client.Read(home)
		switch {
		case err == nil && file.Entry == nil:
			continue
		case err == nil:
			checks = append(checks, checkEntry(home, file, existing))
		case isConnection(existing, client.Name):
			checks = append(checks, ownCheck(client.Name+" entry", "", err))
		}
		hasEntry[client.Name] = true
	}
	for _, client := range clientconfig.Known {
		if !hasEntry[client.Name] && isConnection(existing, client.Name) {
			checks = append(checks, missingEntry(home, client))
		}
	}
	return append(checks, checkBorrowers(home)...)
}

// checkBorrowers tells of clients that have copied Claude's entry. Only one that Kairos knows is a
// warning, since Claude's own parts may go by other names.
func checkBorrowers(home paths.Home) (checks []health.Check) {
	for _, name := range client.UsersOf(home, connections.Claude) {
		if name == clientconfig.DesktopsName {
			continue
		}
		finding := ownCheck("claude entry's users", "A client that calls itself "+name+" uses Claude's entry, and so has Claude's rights.", nil)
		if known, isKnown := clientconfig.CallingItself(name); isKnown {
			finding.Status = health.Warning
			finding.Detail = known.Title + " uses Claude's entry, and so has Claude's rights."
			finding.Fix = fmt.Sprintf("Give it a connection of its own with `kairos connect %s`, remove any other copy of the entry from it, and reopen it.", known.Name)
		}
		checks = append(checks, finding)
	}
	return checks
}

func isConnection(existing *connections.File, name string) bool {
	if existing == nil {
		return false
	}
	_, err := existing.Named(name)
	return err == nil
}

// missingEntry only warns, since the entry may have been pasted where Kairos does not look.
func missingEntry(home paths.Home, client clientconfig.Client) health.Check {
	if client.Name == connections.Claude && clientconfig.ExtensionWasUsed(home) {
		return ownCheck("claude entry", "Claude has started Kairos through its extension.", nil)
	}
	finding := ownCheck(client.Name+" entry", client.Title+"'s configuration has no entry for Kairos.", nil)
	finding.Status = health.Warning
	finding.Fix = fmt.Sprintf("Quit %s, which can write its old copy back, and run `kairos connect %s`. If you do not use it, run `kairos disconnect %[2]s`.", client.Title, client.Name)
	return finding
}

func checkEntry(home paths.Home, file *clientconfig.Config, existing *connections.File) health.Check {
	client := file.Client
	finding := ownCheck(client.Name+" entry", client.Title+"'s configuration starts this Kairos.", nil)
	connect := "kairos connect " + client.Name
	if filepath.IsAbs(client.File) {
		connect += fmt.Sprintf(" --config %q", client.File)
	}
	if !file.Entry.Starts(home) {
		finding.Status = health.Warning
		if isConnection(existing, client.Name) {
			finding.Status = health.Problem
		}
		finding.Detail = client.Title + "'s kairos entry starts another program."
		finding.Fix = fmt.Sprintf("Quit %s, which can write its old copy back, and run `%s`.", client.Title, connect)
		return finding
	}
	if existing == nil {
		return finding
	}
	connection, removed := existing.Named(file.Entry.Connection())
	switch {
	case removed != nil:
		finding.Status = health.Warning
		finding.Detail = client.Title + " starts Kairos, but its connection was removed."
		finding.Fix = fmt.Sprintf("Run `%s`, or remove the entry with `kairos disconnect %s`.", connect, client.Name)
	case connection.Paused:
		finding.Status = health.Warning
		finding.Detail = client.Title + " starts Kairos, but its connection is paused."
		finding.Fix = "Run `kairos connection resume " + connection.Name + "`."
	}
	return finding
}
