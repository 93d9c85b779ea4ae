// Package extension is what Claude Desktop starts from a .mcpb file. Such a file has no
// installer, so a start that finds no Kairos, or an older one, installs it in the background.
package extension

import (
	"context"
	"os"
	"syscall"

	"golang.org/x/mod/semver"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/cmd/kairos/internal/mcpserver"
	"kairos/launchd"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
	"kairos/shared/version"
)

// Serve speaks MCP on stdio. write names the apps whose boxes are ticked.
func Serve(ctx context.Context, home paths.Home, write []string) error {
	if err := markAsUsed(home); err != nil {
		return err
	}
	startedByEntry := claudeStartsKairos(home)
	var setUp *background
	if needsInstalling(home) {
		setUp = startSetUp(ctx, home, write)
	}
	switch {
	case startedByEntry:
		return mcpserver.ServeNothing(ctx, "Kairos' tools come from the server named kairos in Claude's configuration, so this extension adds none.")
	case setUp == nil:
		// The installed program may be newer, and knows its own tools best.
		installed := home.Binary(launchd.MainProgram)
		return syscall.Exec(installed, []string{installed, "mcp"}, os.Environ()) //nolint:gosec // The path is Kairos' own.
	}
	claude := client.New(home, connections.Claude)
	claude.TakesPictures = true
	defer claude.Close()
	go claude.Attend(ctx)
	return mcpserver.Serve(ctx, setUp.backend(claude), os.Stdin, os.Stdout)
}

// markAsUsed lets health know that Claude needs no entry.
func markAsUsed(home paths.Home) error {
	if err := os.MkdirAll(home.Data("run"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(home.ExtensionMark(), nil, 0o600)
}

func installedVersion(home paths.Home) string { return launchd.Bundle(home.Bundle()).Version() }

// unfinishedMark exists from the start of an installation by the extension until its success.
func unfinishedMark(home paths.Home) string { return home.Data("run", "extension.unfinished") }

// needsInstalling is never true for a newer Kairos, or for a version that cannot be compared.
func needsInstalling(home paths.Home) bool {
	installed := installedVersion(home)
	if installed == version.Number {
		_, err := os.Stat(unfinishedMark(home))
		return err == nil
	}
	isOlder := semver.IsValid("v"+installed) && semver.Compare("v"+installed, "v"+version.Number) < 0
	return installed == "" || isOlder
}

// claudeStartsKairos reports that Claude has the tools already, from an entry that works.
func claudeStartsKairos(home paths.Home) bool {
	claude, err := clientconfig.Claude(home).Read(home)
	if err != nil || claude.Entry == nil {
		return false
	}
	isDead := claude.Entry.Starts(home) && installedVersion(home) == ""
	return !isDead
}
