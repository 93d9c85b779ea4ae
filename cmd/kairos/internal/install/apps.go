package install

import (
	"context"
	"io"

	"kairos/shared/config"
	"kairos/shared/paths"
)

// setUpApps does what single apps need beyond their agent, once the agents answer.
func setUpApps(_ context.Context, _ paths.Home, _ config.Settings, _ io.Writer) error {
	return nil
}
