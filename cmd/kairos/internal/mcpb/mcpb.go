// Package mcpb packs Kairos as a file that Claude Desktop installs with a double click.
package mcpb

import (
	"archive/zip"
	_ "embed" // for the launcher
	"encoding/json"
	"io"
	"os"
	"path"
	"path/filepath"

	"kairos/launchd"
)

const launcherPath = "server/launch.sh"

//go:embed launch.sh
var launcher []byte

// Build is the folder of the programs for one processor, which is named as Go names it.
type Build struct{ Processor, Folder string }

// Pack writes the file.
func Pack(out io.Writer, version string, builds []Build) error {
	archive := zip.NewWriter(out)
	manifest, err := json.MarshalIndent(manifestOf(version), "", "  ")
	if err != nil {
		return err
	}
	if err := add(archive, "manifest.json", manifest, 0o644); err != nil {
		return err
	}
	if err := add(archive, launcherPath, launcher, 0o755); err != nil {
		return err
	}
	for _, build := range builds {
		for _, name := range []string{launchd.MainProgram, launchd.BusProgram, launchd.ReaderProgram} {
			program, err := os.ReadFile(filepath.Join(build.Folder, name))
			if err != nil {
				return err
			}
			if err := add(archive, path.Join("server", build.Processor, name), program, 0o755); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

func add(archive *zip.Writer, name string, content []byte, mode os.FileMode) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	header.SetMode(mode)
	file, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return err
}
