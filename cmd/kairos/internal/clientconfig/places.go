package clientconfig

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
	"kairos/shared/policy/connections"
)

// Path is where the client's file lies.
func (c Client) Path(home paths.Home) string {
	if filepath.IsAbs(c.File) {
		return c.File
	}
	return home.Join(c.File)
}

// Located is the client with the file that it reads now: its own variable can move that.
func (c Client) Located(home paths.Home) Client {
	if c.Name == connections.Claude {
		return Claude(home)
	}
	for _, move := range c.moves {
		if place := os.Getenv(move.variable); place != "" {
			c.File, _ = filepath.Abs(filepath.Join(place, move.below))
			break
		}
	}
	return c
}

// Found lists the clients that have left a file on this Mac, or whose app is there.
func Found(home paths.Home) []Client {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	var found []Client
	for _, client := range Known {
		client = client.Located(home)
		signs := []string{client.Path(home)}
		if folder := filepath.Dir(client.Path(home)); folder != filepath.Clean(string(home)) {
			signs = append(signs, folder)
		}
		if client.app != "" {
			signs = append(signs, home.Join("Applications", client.app))
		}
		// A simulated Mac has only its home folder.
		if client.app != "" && !program.Simulated {
			signs = append(signs, filepath.Join("/Applications", client.app))
		}
		if slices.ContainsFunc(signs, exists) {
			found = append(found, client)
		}
	}
	return found
}

// place is an unusual file that got an entry. Health and uninstall may run without the variable
// or the flag that named it.
type place struct {
	Client string `json:"client"`
	File   string `json:"file"`
}

func placesPath(home paths.Home) string { return home.Data("client-files.json") }

func loadPlaces(home paths.Home) (places []place) {
	data, _ := os.ReadFile(placesPath(home))
	_ = json.Unmarshal(data, &places) // without the list, the usual files are still looked at
	return places
}

// NotePlace makes Everywhere list the client's file from now on.
func (c Client) NotePlace(home paths.Home) error {
	places := loadPlaces(home)
	unusual := place{c.Name, c.File}
	if !filepath.IsAbs(c.File) || slices.Contains(places, unusual) {
		return nil
	}
	data, err := json.Marshal(append(places, unusual))
	if err != nil {
		return err
	}
	return renameio.WriteFile(placesPath(home), data, 0o600)
}

// Everywhere lists each client once for every file that may hold an entry of Kairos.
func Everywhere(home paths.Home) []Client {
	var all []Client
	add := func(client Client) {
		if !slices.ContainsFunc(all, func(other Client) bool { return other.Path(home) == client.Path(home) }) {
			all = append(all, client)
		}
	}
	for _, client := range Known {
		add(client.Located(home))
		add(client)
	}
	for _, place := range loadPlaces(home) {
		client, _ := Named(place.Client)
		client.File = place.File
		add(client)
	}
	return all
}

// ExtensionWasUsed reports that Claude Desktop has started Kairos from a .mcpb file. The user may
// have removed the extension since, which leaves no sign.
func ExtensionWasUsed(home paths.Home) bool {
	_, err := os.Stat(home.ExtensionMark())
	return err == nil
}

func customPath(home paths.Home) string { return home.Data("claude-config-path") }

// Claude is Claude Desktop, with the file that --config named last.
func Claude(home paths.Home) Client {
	client := Known[0]
	custom, _ := os.ReadFile(customPath(home))
	client.File = cmp.Or(string(custom), client.File)
	return client
}

// Remembered is what must be stored, and where, for the function Claude to return this client's file.
func (c Client) Remembered(home paths.Home) (path string, content []byte) {
	return customPath(home), []byte(c.File)
}
