package cli

import (
	"os"
	"path/filepath"

	"kairos/cmd/kairos/internal/extension"
	"kairos/shared/list"
	"kairos/shared/policy/access"
)

// extensionCmd is what the launcher of a .mcpb file runs.
type extensionCmd struct {
	// Write holds each app's checkbox. Anything but true, such as a placeholder left as it was, is no.
	Write map[string]string
	SetUp bool
}

func (c extensionCmd) Run(s session) error {
	ticked := list.Drop(access.WritableApps, func(app string) bool { return c.Write[app] != "true" })
	if !c.SetUp {
		return extension.Serve(s, s.home, ticked)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return extension.SetUp(s, s.home, filepath.Dir(self), ticked)
}
