package mcpb

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"kairos/launchd"
	"kairos/shared/fault"
	"kairos/shared/simtest"
	"kairos/shared/version"
)

// unpackedTwin packs the programs that are built for the simulator, and unpacks them as Claude
// Desktop has been seen to: without executable bits.
func unpackedTwin(t *testing.T) string {
	var packed bytes.Buffer
	if err := Pack(&packed, version.Number, []Build{{runtime.GOARCH, simtest.Plain.Build(t)}}); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(t.TempDir(), "Claude Extensions")
	if err := os.CopyFS(folder, archive); err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		if err := os.Chmod(filepath.Join(folder, file.Name), fs.FileMode(0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// start follows the manifest, with these boxes ticked.
func start(mac *simtest.Mac, folder string, ticked ...string) *simtest.Client {
	var read manifest
	if err := json.Unmarshal([]byte(mac.ReadFile(filepath.Join(folder, "manifest.json"))), &read); err != nil {
		mac.Fatal(err)
	}
	values := []string{"${__dirname}", folder}
	for key := range read.UserConfig {
		value := "false"
		if slices.Contains(ticked, key) {
			value = "true"
		}
		values = append(values, "${user_config."+key+"}", value)
	}
	var args []string
	for _, arg := range read.Server.Config.Args {
		args = append(args, strings.NewReplacer(values...).Replace(arg))
	}
	return mac.Launch(nil, read.Server.Config.Command, args...)
}

func awaitInstallers(mac *simtest.Mac) {
	mac.Eventually("the installation is finished", func() bool {
		_, err := os.Stat(mac.Home.Data("run", "extension.unfinished"))
		return os.IsNotExist(err) && launchd.Bundle(mac.Home.Bundle()).Version() == version.Number
	})
}

func TestTheExtension(t *testing.T) {
	folder := unpackedTwin(t)
	world := simtest.Files{"reminders/iCloud/Tasks.ics": simtest.Reminders()}

	t.Run("on a new Mac, started twice at once", func(t *testing.T) {
		t.Parallel()
		mac := simtest.Boot(t, simtest.Setup{Files: world})
		first := start(mac, folder, "write_reminders")
		second := start(mac, folder, "write_reminders")
		promised := first.Tools()
		if !slices.Contains(promised, "reminders_create") || slices.Contains(promised, "calendar_create") {
			t.Errorf("the first list is %v", promised)
		}
		first.Do("reminders_create", simtest.Args{"title": "Call Ines"})
		second.Call("reminders_read", nil).Want("reminders.*.title", "Call Ines")
		awaitInstallers(mac)
		if installed := mac.Client().Tools(); !slices.Equal(promised, installed) {
			t.Errorf("it promised %v, and installed %v", promised, installed)
		}
		if count := strings.Count(mac.ReadFile(mac.Home.Logs("extension.log")), "Build and sign"); count != 1 {
			t.Errorf("it was installed %d times", count)
		}
		if _, err := os.Stat(mac.Home.Join("Library/Application Support/Claude/claude_desktop_config.json")); err == nil {
			t.Error("Claude got an entry beside the extension")
		}
		if health := mac.Kairos("health"); strings.Contains(health, "kairos connect claude") {
			t.Errorf("health misses the entry:\n%s", health)
		}

		// Boxes that are ticked later widen nothing.
		start(mac, folder, "write_calendar").Fail(fault.NotAllowed, "calendar_create", simtest.Args{"title": "No", "start": "tomorrow"})

		if out := mac.Kairos("install", "--write", "calendar"); strings.Contains(out, "Add Kairos to Claude") {
			t.Errorf("a change of settings gave Claude an entry:\n%s", out)
		}
		if out := mac.Kairos("uninstall"); !strings.Contains(out, "would install Kairos again") {
			t.Errorf("uninstalling does not name the extension:\n%s", out)
		}
		if _, err := os.Stat(mac.Home.ExtensionMark()); err == nil {
			t.Error("health would still take Claude for served")
		}
	})

	t.Run("upgrades an older Kairos, keeps its settings, and lists no tool twice", func(t *testing.T) {
		t.Parallel()
		mac := simtest.Boot(t, simtest.Setup{Files: world, Flavour: simtest.Releases[0]})
		mac.Kairos("install", "--yes", "--apps", "reminders")
		settings := strings.Replace(mac.ReadFile(mac.Home.Settings()), "version = 1", "version = 2", 1)
		if start(mac, folder, "write_reminders").Session.InitializeResult().Capabilities.Tools != nil {
			t.Error("it offers tools beside Claude's entry")
		}
		awaitInstallers(mac)
		if now := mac.ReadFile(mac.Home.Settings()); now != settings {
			t.Errorf("the settings became\n%s", now)
		}
	})

	t.Run("never downgrades", func(t *testing.T) {
		t.Parallel()
		mac := simtest.Start(t, simtest.Setup{Files: world, Apps: "reminders"})
		info := filepath.Join(mac.Home.Bundle(), "Contents/Info.plist")
		newer := strings.ReplaceAll(mac.ReadFile(info), version.Number, "10.0.0")
		mac.WriteFile(info, newer)
		mac.WriteFile(mac.Home.Join("Library/Application Support/Claude/claude_desktop_config.json"), "{}")
		start(mac, folder).Call("reminders_read", nil).Want("reminders.#", 0)
		if _, err := os.Stat(mac.Home.Logs("extension.log")); err == nil || mac.ReadFile(info) != newer {
			t.Error("an installer ran")
		}
	})

	t.Run("says why it could not install, and tries again at the next start", func(t *testing.T) {
		t.Parallel()
		mac := simtest.Boot(t, simtest.Setup{Files: world, Switches: map[string]string{"codesign.fail": "true"}})
		start(mac, folder).Fail(fault.Unavailable, "reminders_read", nil).Mentions("fix", "extension.log")
		mac.Set("codesign.fail", "false")
		start(mac, folder).Fail(fault.NotAllowed, "reminders_create", simtest.Args{"title": "Read only"})
		awaitInstallers(mac)
	})
}
