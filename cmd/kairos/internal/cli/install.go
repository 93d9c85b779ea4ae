package cli

import (
	"os"
	"path/filepath"

	"kairos/cmd/kairos/internal/install"
	"kairos/shared/access"
	"kairos/shared/config"
)

type installCmd struct {
	Write    string `default:"none"`
	Apps     string `default:"all"`
	Confirm  string `default:"on"`
	MusicLog string
	Yes      bool
}

func (c installCmd) Run(s session) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	settings := config.Default()
	settings.Confirm, settings.MusicLog = config.Confirm(c.Confirm), c.MusicLog == "on"
	if settings.Apps, err = config.ParseApps(c.Apps, access.Apps); err != nil {
		return err
	}
	if settings.Write, err = config.ParseApps(c.Write, access.WritableApps); err != nil {
		return err
	}
	return install.Run(s, s.home, filepath.Dir(self), settings)
}
