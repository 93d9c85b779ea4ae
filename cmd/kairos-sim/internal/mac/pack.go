package mac

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Pack is the files of one of a world's folders, by their path below it. It is stored as a gob
// in FOLDER.pack, since writing and reading 100,000 small files takes a minute.
type Pack map[string][]byte

// Packs are by folder.
type Packs map[string]Pack

func (w World) packFile(folder string) string { return filepath.Join(string(w), folder+".pack") }

// Save writes the packs into a world.
func (p Packs) Save(world World) error {
	for folder, pack := range p {
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(pack); err != nil {
			return err
		}
		if err := os.WriteFile(world.packFile(folder), data.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (w World) packedFiles(folder, extension string, visit func(path string, data []byte) error) error {
	file, err := os.Open(w.packFile(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	var pack Pack
	if err := gob.NewDecoder(file).Decode(&pack); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	for _, path := range inWalkingOrder(slices.Collect(maps.Keys(pack))) {
		if filepath.Ext(path) != extension {
			continue
		}
		if err := visit(path, pack[path]); err != nil {
			return fmt.Errorf("%s: %s: %w", file.Name(), path, err)
		}
	}
	return nil
}

// inWalkingOrder sorts a/b before a-b, so that items get the same ids as from loose files.
func inWalkingOrder(paths []string) []string {
	replace := func(old, with string) {
		for i, path := range paths {
			paths[i] = strings.ReplaceAll(path, old, with)
		}
	}
	replace("/", "\x00")
	slices.Sort(paths)
	replace("\x00", "/")
	return paths
}
