package client

import (
	"context"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
)

type nameKey struct{}

var notInAName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pN]+`) })

// plainName makes any text fit for a file's name, a terminal and the journal.
func plainName(given string) string {
	name := []rune(strings.Trim(notInAName().ReplaceAllString(strings.ToLower(given), "-"), "-"))
	return string(name[:min(len(name), 40)])
}

// CalledBy gives calls the name that the MCP client gave itself, which proves nothing.
func (c *Client) CalledBy(ctx context.Context, given string) context.Context {
	name := plainName(given)
	if name != "" && c.remoteKey == "" {
		c.noted.Do(func() {
			_ = os.Mkdir(usesFolder(c.Home), 0o700) // the note serves only a warning
			_ = os.WriteFile(usesFolder(c.Home)+"/"+name, []byte(c.Name+" "+clock.Now().Format(time.RFC3339)), 0o600)
		})
	}
	return context.WithValue(ctx, nameKey{}, name)
}

// usesFolder has a file for each client's name, with the connection that it used last, and when.
func usesFolder(home paths.Home) string { return home.Data("run", "clients") }

// UsersOf names the clients whose last session, within a week, was through this connection.
func UsersOf(home paths.Home, connection string) (names []string) {
	files, _ := os.ReadDir(usesFolder(home))
	for _, file := range files {
		note, _ := os.ReadFile(usesFolder(home) + "/" + file.Name())
		used, when, _ := strings.Cut(string(note), " ")
		if at, _ := time.Parse(time.RFC3339, when); used == connection && clock.Recent(at, 7*24*time.Hour) {
			names = append(names, file.Name())
		}
	}
	return names
}
