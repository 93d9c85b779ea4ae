package clientconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/google/renameio/v2"

	"kairos/shared/macos/paths"
	"kairos/shared/storage/files"
	"kairos/shared/text/rawjson"
)

// A client's file holds the tokens of other servers. So Kairos keeps one copy of each, in its own
// folder, where a purge finds it.

// CopiesFolder holds each client's file as it was before Kairos last edited it.
func CopiesFolder(home paths.Home) string { return home.Data("client-copies") }

// copyPath differs for two files of one client.
func (c Client) copyPath(home paths.Home) string {
	path := c.Path(home)
	return filepath.Join(CopiesFolder(home), files.CleanName(c.Name)+"-"+rawjson.Hash(path)[:6]+filepath.Ext(path))
}

func (c Client) saveCopy(home paths.Home, text []byte) error {
	if err := os.MkdirAll(CopiesFolder(home), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(c.copyPath(home), text, 0o600)
}

func (c *Config) keepCopy() (string, error) {
	return c.Client.copyPath(c.home), c.Client.saveCopy(c.home, c.text)
}

// GatherCopies takes away the copies that earlier releases left beside the clients' files.
// The last of each is kept in CopiesFolder, unless a newer one is there.
func GatherCopies(home paths.Home) (left error) {
	for _, client := range Everywhere(home) {
		left = errors.Join(left, client.gatherCopies(home))
	}
	return left
}

func (c Client) gatherCopies(home paths.Home) error {
	strays := strayCopies(c.Path(home))
	if _, err := os.Stat(c.copyPath(home)); len(strays) > 0 && errors.Is(err, fs.ErrNotExist) {
		last, err := os.ReadFile(strays[len(strays)-1])
		if err != nil {
			return err
		}
		if err := c.saveCopy(home, last); err != nil {
			return err
		}
	}
	var left error
	for _, stray := range strays {
		left = errors.Join(left, os.Remove(stray))
	}
	return left
}

// strayCopies lists them oldest first. The form of the name tells them from the user's own.
func strayCopies(path string) (strays []string) {
	form := regexp.MustCompile(`^` + regexp.QuoteMeta(filepath.Base(path)) + `\.backup-\d{8}-\d{6}-\d+$`)
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if form.MatchString(entry.Name()) {
			strays = append(strays, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return strays
}
