package install

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"strings"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/launchd"
	"kairos/services/notes/shortcuts"
	"kairos/shared/api/change"
	"kairos/shared/list"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
)

// legacy is what there is of Kairos 1.0 for Node.
type legacy struct {
	entry *clientconfig.Entry
	// playLog is true for its hourly job. That has our agent's label, so the plan replaces it like any outdated one.
	playLog bool
	home    paths.Home
}

func findLegacy(home paths.Home, entry *clientconfig.Entry) legacy {
	found := legacy{home: home}
	if entry != nil && !entry.Starts(home) {
		found.entry = entry
	}
	plist, err := os.ReadFile(launchd.Agent("music-log").PlistPath(home))
	found.playLog = err == nil && !bytes.Contains(plist, []byte(launchd.BundleID))
	return found
}

func (l legacy) carryOver(settings *config.Settings) error {
	settings.MusicLog = l.playLog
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
	settings.Write = list.Common(config.AllOfFormat1, env.Write)
	if env.MaxResultChars != 0 {
		settings.MaxResultChars = min(max(env.MaxResultChars, config.LeastResultChars), config.MostResultChars)
	}
	switch confirm := strings.ToLower(strings.TrimSpace(l.entry.Env["KAIROS_CONFIRM"])); confirm {
	case "off", "no", "false", "0":
		settings.Confirm = config.ConfirmOff
	case "dialog":
		settings.Confirm = config.ConfirmDialog
	}
	return err
}

// keptVariables are those of the old entry that can still limit the client once there are settings.
func (l legacy) keptVariables() map[string]string {
	if l.entry == nil {
		return nil
	}
	kept := maps.Clone(l.entry.Env)
	maps.DeleteFunc(kept, func(name, _ string) bool {
		return name != "KAIROS_APPS" && name != "KAIROS_WRITE" && name != "KAIROS_MAX_RESULT_CHARS"
	})
	return kept
}

func (l legacy) leftoversNotice() string {
	if l.entry == nil && !l.playLog {
		return ""
	}
	text := "\nKairos 1.0 is replaced; its settings and listening history carry over.\n"
	if l.entry != nil && l.entry.Env["KAIROS_MAX_REMOVALS"] != "" {
		text += fmt.Sprintf("KAIROS_MAX_REMOVALS does not: Kairos now always removes at most %d items in an hour.\n", change.RemovalsPerHour)
	}
	return text + "Its activity/ and backups/ in " + l.home.Data() + " are untouched, but the changes listed there can no longer be undone.\n" +
		"Delete its shortcuts by hand in the Shortcuts app: " + strings.Join(shortcuts.OldNames, ", ") + ".\n"
}
