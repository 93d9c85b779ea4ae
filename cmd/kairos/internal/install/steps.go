package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/connect"
	"kairos/launchd"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/connections"
	"kairos/shared/storage/files"
	"kairos/shared/version"
)

// steps keeps the order that macOS needs for an upgrade: build and sign beside the old
// bundle, stop every agent and wait, swap by renaming, start.
func (in *installer) steps(w work) []step {
	fresh, former := temporaryBundles(in.home)
	var steps []step
	add := func(needed bool, s step) {
		if needed {
			steps = append(steps, s)
		}
	}
	add(w.rebuild, step{
		title: "Build and sign Kairos.app " + version.Number,
		do: func(ctx context.Context) error {
			return launchd.Bundle(fresh).Build(ctx, in.source, w.stamp, in.identity())
		},
		undo: func(context.Context) error { return os.RemoveAll(fresh) },
	})
	add(w.stop != nil, step{
		title: stopTitle(w),
		do:    func(ctx context.Context) error { return launchd.Unload(ctx, w.stop...) },
		undo:  func(ctx context.Context) error { return launchd.Reload(ctx, in.home, w.stop...) },
	})
	add(w.access, in.connectionsStep())
	add(w.rebuild, in.replaceBundleStep(fresh, former))
	add(len(w.files) > 0, in.filesStep(w.files))
	add(w.start != nil, in.startStep(w.start))
	add(w.link, in.linkStep())
	add(w.entry, in.entryStep(w.first))
	return steps
}

func stopTitle(w work) string {
	if w.rebuild {
		return "Stop the running agents"
	}
	return "Stop the agents: " + strings.Join(launchd.Names(w.stop), ", ")
}

// connectionsStep also stores the connections in the present format.
func (in *installer) connectionsStep() step {
	before, _ := os.ReadFile(in.home.Connections())
	title := "Make the keys and connections, private to you"
	if file, err := connections.Load(in.home); err == nil && file.Narrowed != nil {
		title += ", and drop the rights to change that never counted for: " + strings.Join(file.Narrowed, ", ") + ". `kairos connection grant` gives them anew"
	}
	return step{
		title: title,
		do:    func(context.Context) error { return in.setUpKeysAndConnections() },
		undo:  func(context.Context) error { return replaceFile(in.home.Connections(), before) },
		cleanUp: func() (err error) {
			for _, mark := range connections.Format1Marks(in.home) {
				err = errors.Join(err, os.RemoveAll(mark))
			}
			return err
		},
	}
}

func (in *installer) setUpKeysAndConnections() error {
	if err := errors.Join(os.MkdirAll(in.home.Data("run"), 0o700), os.MkdirAll(in.home.Logs(), 0o700)); err != nil {
		return err
	}
	for _, path := range checkup.Exposed(in.home) {
		if file, err := os.Stat(path); err == nil {
			if err := os.Chmod(path, file.Mode()&^0o077); err != nil {
				return err
			}
		}
	}
	for _, agent := range in.wantedAgents() {
		if _, err := agentKey(agent).Ensure(in.home); err != nil {
			return err
		}
	}
	return connections.Update(in.home, func(file *connections.File) (err error) {
		// A claude that the user removed stays removed.
		names := []string{connections.Terminal}
		if in.withClaude {
			names = []string{connections.Claude, connections.Terminal}
		}
		for _, name := range names {
			if _, absent := file.Named(name); absent != nil {
				added, err := connect.Add(in.home, in.settings, file, name)
				if err != nil {
					return err
				}
				added.GrantEverything()
			}
		}
		for i := 0; i < len(file.Connections) && err == nil; i++ {
			file.Connections[i].PublicKey, err = connections.Owner(file.Connections[i].Name).Ensure(in.home)
		}
		return err
	})
}

func (in *installer) replaceBundleStep(fresh, former string) step {
	replace := swapStep(in.home.Bundle(), fresh, former)
	swap := replace.do
	replace.do = func(ctx context.Context) error {
		if err := swap(ctx); err != nil {
			return err
		}
		launchd.Bundle(in.home.Bundle()).Register(ctx)
		// macOS may ask anew for another build, and background work must not be what makes it ask.
		osa.ForgetPermissions(in.home)
		return nil
	}
	return replace
}

func swapStep(bundle, fresh, former string) step {
	_, absent := os.Lstat(bundle)
	swapped := false
	return step{
		title: "Put it at " + bundle,
		do: func(context.Context) error {
			if err := os.RemoveAll(former); err != nil {
				return err
			}
			if err := os.Rename(bundle, former); err != nil && absent == nil {
				return err
			}
			swapped = true
			return os.Rename(fresh, bundle)
		},
		undo: func(context.Context) error {
			if !swapped {
				return nil
			}
			if err := os.RemoveAll(bundle); err != nil || absent != nil {
				return err
			}
			return os.Rename(former, bundle)
		},
		cleanUp: func() error { return os.RemoveAll(former) },
	}
}

func (in *installer) filesStep(files map[string][]byte) step {
	var names []string
	before := map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		names = append(names, filepath.Base(path))
		before[path], _ = os.ReadFile(path)
	}
	written := map[string][]byte{}
	title := "Update " + strings.Join(names, ", ")
	if len(names) > 3 {
		title = "Write the settings and the agents' plists"
	}
	return step{
		title: title,
		do: func(context.Context) error {
			for path, content := range files {
				if err := replaceFile(path, content); err != nil {
					return err
				}
				written[path] = before[path]
			}
			return nil
		},
		undo: func(context.Context) (err error) {
			for path, content := range written {
				err = errors.Join(err, replaceFile(path, content))
			}
			return err
		},
	}
}

// replaceFile removes the file for nil.
func replaceFile(path string, content []byte) error {
	if content == nil {
		if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	// Settings that are a link into someone's dotfiles stay a link.
	path = files.Target(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o600, renameio.WithStaticPermissions(0o600))
}

func (in *installer) startStep(agents []launchd.Agent) step {
	return step{
		title: fmt.Sprintf("Start the agents: %s", strings.Join(launchd.Names(agents), ", ")),
		do: func(ctx context.Context) error {
			// launchd makes an agent's log, but not its folder.
			if err := os.MkdirAll(in.home.Logs(), 0o700); err != nil {
				return err
			}
			for _, agent := range agents {
				if err := agent.Load(ctx, in.home); err != nil {
					return err
				}
			}
			terminal := client.New(in.home, connections.Terminal)
			defer terminal.Close()
			return terminal.AwaitAgents(ctx, launchd.Names(agents), 30*time.Second)
		},
		undo: func(ctx context.Context) error { return launchd.Unload(ctx, agents...) },
	}
}

func (in *installer) linkStep() step {
	link := in.home.Link()
	before, _ := os.Readlink(link)
	return step{
		title: "Link the command at " + link,
		do: func(context.Context) error {
			if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
				return err
			}
			return renameio.Symlink(in.home.Binary(launchd.MainProgram), link)
		},
		undo: func(context.Context) error {
			if before != "" {
				return renameio.Symlink(before, link)
			}
			_ = os.Remove(link) // it may never have been made
			return nil
		},
	}
}

// entryStep has no undo, and so comes last.
func (in *installer) entryStep(first bool) step {
	return step{title: "Add Kairos to Claude's " + filepath.Base(in.claude.Path) + ", keeping a copy", do: func(context.Context) error {
		setup, err := connect.For(in.home, in.claude.Client, in.claude.Entry)
		if err != nil {
			return err
		}
		entry := setup.Entry(in.home, nil)
		// At first the variables become settings, and must not narrow a later choice.
		if !first {
			entry.Env = in.legacy.keptVariables()
		}
		// Read again: Claude may have saved its file while questions were answered.
		current, err := in.claude.Client.Read(in.home)
		if err == nil {
			_, err = current.Write(&entry)
		}
		return err
	}}
}
