package extension

import (
	"context"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/install"
	"kairos/shared/macos/paths"
)

// SetUp installs the programs in source, unless another start of the extension has by now.
func SetUp(ctx context.Context, home paths.Home, source string, write []string) error {
	lock := flock.New(home.Data("run", "extension.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if !needsInstalling(home) {
		return nil
	}
	options := install.Options{ByExtension: true}
	// The boxes count only for a first installation. After that, the settings do.
	if installedVersion(home) == "" {
		options.Write = "none," + strings.Join(write, ",")
	}
	if err := os.WriteFile(unfinishedMark(home), nil, 0o600); err != nil {
		return err
	}
	if err := install.Run(ctx, home, source, options, ask.Present(true)); err != nil {
		return err
	}
	return os.Remove(unfinishedMark(home))
}
