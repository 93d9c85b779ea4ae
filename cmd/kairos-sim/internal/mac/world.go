package mac

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// App is a simulated app. Its methods are called with the Mac locked.
type App interface {
	// Load merges a world in, as a sync would: a known id or UID is updated.
	Load(World) error
	// Dump returns the app's state by section name, for JSON.
	Dump() map[string]any
}

// World is a folder of ordinary files. Any part of it may be missing.
type World string

// Files calls visit for each file below a folder of the world with that extension, in
// lexical order, with its path below the folder. Those of the folder's pack come first.
func (w World) Files(folder, extension string, visit func(path string, data []byte) error) error {
	if err := w.packedFiles(folder, extension, visit); err != nil {
		return err
	}
	root := filepath.Join(string(w), folder)
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != extension {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, path))
		if err == nil {
			err = visit(path, data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(root, path), err)
		}
		return nil
	})
}

// Section decodes one member of world.json into settings, if it is there.
func (w World) Section(name string, settings any) error {
	data, err := os.ReadFile(filepath.Join(string(w), "world.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var sections map[string]json.RawMessage
	if err == nil {
		err = json.Unmarshal(data, &sections)
	}
	if err == nil && sections[name] != nil {
		err = json.Unmarshal(sections[name], settings)
	}
	if err != nil {
		return fmt.Errorf("world.json: %s: %w", name, err)
	}
	return nil
}

// Generator invents one app's part of a world.
type Generator struct {
	World World
	// Packs take the files of the folders that they name.
	Packs Packs
	Large bool
	Scale int
	// Today is noon of the day around which data is dated.
	Today time.Time
	*rand.Rand
}

// Count picks the number of items for the size that was asked for.
func (g Generator) Count(demo, large int) int {
	if g.Large {
		return large * g.Scale
	}
	return demo * g.Scale
}

// Pick chooses one of the words.
func (g Generator) Pick(words ...string) string { return words[g.IntN(len(words))] }

// Write adds a file to the world.
func (g Generator) Write(path, content string) error {
	if folder, below, _ := strings.Cut(path, "/"); g.Packs[folder] != nil {
		g.Packs[folder][below] = []byte(content)
		return nil
	}
	path = filepath.Join(string(g.World), path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// Person is someone invented, who is the same in every app.
type Person struct{ First, Last, Address string }

// People are the regulars of generated worlds.
var People = []Person{
	{"Ines", "Carvalho", "ines@example.com"},
	{"Søren", "Lindqvist", "soren@example.org"},
	{"Jürgen", "Weiß", "juergen@example.net"},
	{"Amara", "Okafor", "amara@example.com"},
	{"Łucja", "Wróbel", "lucja@example.org"},
	{"Haruto", "Mori", "haruto@example.net"},
}
