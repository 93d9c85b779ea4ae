package install

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/hosts"
	"kairos/launchd"
	"kairos/services/notes/shortcuts"
	"kairos/shared/access"
	"kairos/shared/config"
	"kairos/shared/connections"
	"kairos/shared/paths"
)

// legacy is what there is of Kairos 1.0 for Node.
type legacy struct {
	entry *hosts.Entry
	// playLogAgents are the plists of its hourly job.
	playLogAgents []string
	home          paths.Home
}

// carried are the variables of 1.0's entry that become settings.
var carried = []string{"KAIROS_APPS", "KAIROS_WRITE", "KAIROS_CONFIRM", "KAIROS_MAX_RESULT_CHARS"}

func findLegacy(home paths.Home, entry *hosts.Entry) legacy {
	found := legacy{home: home}
	if entry != nil && !entry.Starts(home) {
		found.entry = entry
	}
	folder := home.Join("Library/LaunchAgents")
	plists, _ := os.ReadDir(folder)
	for _, file := range plists {
		name := strings.ToLower(file.Name())
		text, _ := os.ReadFile(filepath.Join(folder, file.Name()))
		if strings.Contains(name, "kairos") && strings.Contains(name, "music") && strings.HasSuffix(name, ".plist") && !bytes.Contains(text, []byte(launchd.BundleID)) {
			found.playLogAgents = append(found.playLogAgents, filepath.Join(folder, file.Name()))
		}
	}
	return found
}

func (l legacy) carryOver(settings *config.Settings) error {
	settings.MusicLog = l.playLogAgents != nil
	if l.entry == nil {
		return nil
	}
	env, err := connections.ReadEnvironment(func(name string) (string, bool) {
		value, set := l.entry.Env[name]
		return value, set
	})
	if env.Apps != nil {
		settings.Apps = env.Apps
	}
	settings.Write = slices.DeleteFunc(slices.Clone(access.WritableApps), func(app string) bool { return !slices.Contains(env.Write, app) })
	if env.MaxResultChars != 0 {
		settings.MaxResultChars = min(max(env.MaxResultChars, config.LeastResultChars), config.MostResultChars)
	}
	if confirm := config.Confirm(strings.ToLower(strings.TrimSpace(l.entry.Env["KAIROS_CONFIRM"]))); confirm.Valid() {
		settings.Confirm = confirm
	}
	return err
}

// keptEnvironment is what stays in the new entry. Variables that became settings go, so
// that they do not narrow a later choice.
func (l legacy) keptEnvironment(becameSettings bool) map[string]string {
	kept := map[string]string{}
	for _, name := range carried {
		if l.entry != nil && !becameSettings && name != "KAIROS_CONFIRM" {
			if value, set := l.entry.Env[name]; set {
				kept[name] = value
			}
		}
	}
	return kept
}

func (l legacy) farewell() string {
	if l.entry == nil && l.playLogAgents == nil {
		return ""
	}
	return "\nKairos 1.0 is replaced; its settings and listening history carry over.\n" +
		"Its activity/ and backups/ in " + l.home.Data() + " are untouched, but the changes listed there can no longer be undone.\n" +
		"Delete its shortcuts by hand in the Shortcuts app: " + strings.Join(shortcuts.OldNames, ", ") + ".\n"
}
