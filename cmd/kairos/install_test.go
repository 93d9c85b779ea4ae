package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// newer is a later release of the same source.
var newer = simtest.Flavour{Name: "test-newer", Version: "9.9.9"}

// snapshot describes every file that an installation consists of.
func snapshot(mac *simtest.Mac) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(string(mac.Home), func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && !entry.IsDir() && !strings.Contains(path, "/Logs/") && !strings.Contains(path, "/run/") && !strings.Contains(path, ".db") {
			files[path] = fmt.Sprint(info.Mode(), info.Size())
			if text, _ := os.ReadFile(path); info.Size() < 1<<20 {
				files[path] += string(text)
			}
		}
		return nil
	})
	return files
}

func wantSame(tb testing.TB, before, after map[string]string) {
	tb.Helper()
	both := maps.Clone(before)
	maps.Copy(both, after)
	for path := range both {
		if before[path] != after[path] {
			tb.Errorf("%s changed from %.200q to %.200q", path, before[path], after[path])
		}
	}
}

func run(tb testing.TB, cmd *exec.Cmd) string {
	tb.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func TestInstallingFromAnArchiveAndFromAClone(t *testing.T) {
	_, err := os.Stat(filepath.Join(simtest.Root(), ".git"))
	if os.IsNotExist(err) || runtime.GOOS == "darwin" {
		t.Skip("needs a git checkout, and a system on which a release build looks for the simulator")
	}
	t.Parallel()
	for name, fetch := range map[string]func(*simtest.Mac, string) *exec.Cmd{
		"archive": func(mac *simtest.Mac, source string) *exec.Cmd {
			const quickCompression = "GZIP=-1"
			run(mac, exec.Command("make", "-C", simtest.Root(), "dist", "DIST="+source, "VERSION=1.2.3", "TARGETS=linux/"+runtime.GOARCH, quickCompression))
			archive := "kairos_1.2.3_linux_" + runtime.GOARCH
			wantText(mac, mac.ReadFile(source+"/checksums.txt"), archive+".tar.gz")
			run(mac, exec.Command("tar", "-xzf", source+"/"+archive+".tar.gz", "-C", source))
			return mac.Command(source + "/" + archive + "/install.sh")
		},
		"clone": func(mac *simtest.Mac, source string) *exec.Cmd {
			run(mac, exec.Command("git", "clone", "-q", "file://"+simtest.Root(), source))
			cmd := mac.Command(source+"/install.sh", "--apps", "calendar")
			cmd.Env = append(cmd.Env, "PATH="+mac.Dir+"/bin:"+os.Getenv("PATH"))
			for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
				cmd.Env = append(cmd.Env, name+"="+strings.TrimSpace(run(mac, exec.Command("go", "env", name))))
			}
			return cmd
		},
	} {
		t.Run(name, func(t *testing.T) {
			mac := simtest.Boot(t, simtest.Setup{Files: choirWorld, Home: "Zoë & Co", Switches: map[string]string{"permission.calendar": "unasked"}})
			source := filepath.Join(mac.Dir, "source")
			wantText(t, run(t, fetch(mac, source)), "Background Items", "Kairos is working", "quit Claude and reopen it", "old copy")
			must(t, os.RemoveAll(source))
			run(t, mac.Command(mac.Home.Link(), "restart"))
			claude := asClaudeWould(mac)
			claude.Call("calendar_read", choirDay).Want("events.0.title", "Choir")
			claude.Fail(fault.NotAllowed, "calendar_create", args{"title": "x", "start": "today"})
		})
	}
}

func TestWithoutGoTheScriptSaysHowToGetIt(t *testing.T) {
	t.Parallel()
	mac := simtest.Boot(t, simtest.Setup{})
	script := mac.Download()
	must(t, os.Remove(filepath.Join(filepath.Dir(script), "kairos")))
	tools := filepath.Join(mac.Dir, "bin")
	must(t, os.Symlink("/usr/bin/dirname", tools+"/dirname"))
	cmd := mac.Command(script)
	cmd.Env = append(cmd.Env, "PATH="+tools)
	out, _ := cmd.CombinedOutput()
	wantText(t, string(out), "go.dev/dl")
}

func TestDryRunReinstallAndUninstall(t *testing.T) {
	t.Parallel()
	mac := simtest.Boot(t, simtest.Setup{Files: choirWorld})
	const theirs = "{\n\t\"theme\": \"d\\u00e4rk\",\n\t\"mcpServers\": {\n\t\t\"other\": {\"command\": \"x\", \"n\": 1.0}\n\t}\n}\n"
	mac.WriteFile(claudeConfig(mac), theirs)
	empty := snapshot(mac)
	wantText(t, mac.Kairos("install", "--dry-run", "--write", "all"), "nothing is changed", "Build and sign")
	wantSame(t, empty, snapshot(mac))
	if _, err := os.Stat(mac.Home.Data()); err == nil || mac.PID("bus") != 0 {
		t.Error("a dry run made the data folder or started an agent")
	}

	mac.Kairos("install", "--apps", "calendar,reminders", "--write", "calendar", "--confirm", "off")
	backups, _ := filepath.Glob(mac.Home.Data("client-copies", "claude-*"))
	if len(backups) != 1 || mac.ReadFile(backups[0]) != theirs {
		t.Errorf("the backups are %v", backups)
	}
	mac.WriteFile(mac.Home.Settings(), mac.ReadFile(mac.Home.Settings())+"# my own remark\n")
	installed := snapshot(mac)
	front := mac.PID("front")
	wantText(t, mac.Kairos("install"), "installed and current")
	wantText(t, run(t, mac.Command(mac.Home.Link(), "install")), "installed and current")
	wantSame(t, installed, snapshot(mac))

	dotfile := filepath.Join(mac.Dir, "kairos.toml")
	must(t, errors.Join(os.Rename(mac.Home.Settings(), dotfile), os.Symlink(dotfile, mac.Home.Settings())))
	mac.Kairos("install", "--apps", "calendar")
	wantText(t, mac.ReadFile(dotfile), "apps = ['calendar']", "# my own remark", "confirm = 'off'")
	if mac.PID("front") != front || mac.PID("reminders") != 0 {
		t.Error("switching an app off must stop its agent and no other")
	}
	created := mac.Client().Call("calendar_create", args{"title": "Dentist", "start": "today"})

	mac.Kairos("connect", "cursor")
	mac.Kairos("uninstall", "--yes")
	for path := range snapshot(mac) {
		if !strings.HasPrefix(path, mac.Home.Data()) && !strings.Contains(path, ".json") {
			t.Errorf("uninstall left %s", path)
		}
	}
	if now := mac.ReadFile(claudeConfig(mac)); now != theirs || strings.Contains(mac.ReadFile(mac.Home.Join(".cursor/mcp.json")), "kairos") || mac.PID("bus") != 0 {
		t.Errorf("an entry or an agent is left; Claude's configuration is %s", now)
	}
	if status := mac.Script(`ObjC.import("EventKit"); $.EKEventStore.authorizationStatusForEntityType(0)`); status != "0" {
		t.Errorf("the permission is still %s", status)
	}
	mac.Kairos("install")
	mac.Client().Undo(created)
	if _, status := mac.Try("uninstall", "--purge"); status == 0 {
		t.Error("--purge needs a yes")
	}
	mac.Kairos("uninstall", "--purge", "--yes")
	if _, err := os.Stat(mac.Home.Data()); err == nil {
		t.Error("--purge left the data")
	}
}

func TestUpgradeFailsBackAtEachStepAndThenSucceedsUnderAClient(t *testing.T) {
	mac := startChoir(t)
	claude := mac.Client()
	created := claude.Call("calendar_create", args{"title": "Dentist", "start": "2027-03-10"})
	upgrade := func() *exec.Cmd {
		return mac.Command(filepath.Join(newer.Build(t), "kairos"), "install", "--apps", "calendar,reminders")
	}
	// block puts a file where the installer needs a folder, or a folder where it needs a file.
	block := func(path string, folder bool) func() {
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		moved := os.Rename(path, mac.Dir+"/aside") == nil
		if folder {
			mac.WriteFile(path+"/in the way", "")
		} else {
			mac.WriteFile(path, "")
		}
		return func() {
			must(t, os.RemoveAll(path))
			if moved {
				must(t, os.Rename(mac.Dir+"/aside", path))
			}
		}
	}
	flip := func(key, value, usual string) func() {
		mac.Set(key, value)
		return func() { mac.Set(key, usual) }
	}
	before := snapshot(mac)
	mac.Set("launchd.bootout", "0s")
	for _, c := range []struct {
		step  string
		spoil func() (mend func())
	}{
		{"Build and sign", func() func() { return flip("codesign.fail", "true", "false") }},
		{"Make the keys", func() func() { return block(mac.Home.Data("keys/agents/reminders.nk"), true) }},
		{"Stop the running", func() func() { return flip("launchd.stuck", "true", "false") }},
		{"Update", func() func() { return block(mac.Home.Join("Library/LaunchAgents/kairos.reminders.plist"), true) }},
		{"Start the agents", func() func() { return flip("launchd.refuse", "kairos.calendar", "none") }},
		{"Link the command", func() func() { return block(mac.Home.Join(".local"), false) }},
		{"Add Kairos to", func() func() {
			// A link to nowhere reads as no file, and not even root can make this folder.
			mend := block(filepath.Dir(claudeConfig(mac)), false)
			must(t, os.Remove(filepath.Dir(claudeConfig(mac))))
			must(t, os.Symlink("/proc/nowhere", filepath.Dir(claudeConfig(mac))))
			return mend
		}},
	} {
		mend := c.spoil()
		out, err := upgrade().CombinedOutput()
		mend()
		if err == nil {
			t.Fatalf("%s did not fail:\n%s", c.step, out)
		}
		wantText(t, string(out), "The step “"+c.step, "as it was")
		after := snapshot(mac)
		delete(after, mac.Home.Data("keys/agents/reminders.nk"))
		wantSame(t, before, after)
		mac.Eventually("the old installation answers", func() bool { return claude.Try("calendar_read", choirDay).Has("events") })
	}

	mac.Set("launchd.bootout", "200ms")
	wantText(t, run(t, upgrade()), "asks again", "Kairos is working")
	simtest.Parse(t, mac.Kairos("status", "--json")).Want("agents.*.version", "9.9.9|9.9.9|9.9.9|9.9.9|9.9.9")
	claude.Undo(created)
	claude.Call("kairos_health", nil).Get("checks").Where("check", "bundle").Want("status", "warning").Mentions("fix", "reopen")
}

func TestAnInvalidClaudeConfigurationIsLeftAlone(t *testing.T) {
	t.Parallel()
	mac := simtest.Boot(t, simtest.Setup{})
	custom := mac.Home.Join("elsewhere/claude.json")
	mac.WriteFile(custom, "{\n  \"mcpServers\": {\n    \"a\": {},\n  }\n}\n")
	before := snapshot(mac)
	out, status := mac.Try("install", "--config", custom)
	wantText(t, out, "line 4", custom)
	if status == 0 {
		t.Error("the installer reports success")
	}
	if os.Geteuid() == 0 {
		must(t, os.Chown(string(mac.Home), 501, -1))
		out, _ := mac.Try("install")
		wantText(t, out, "without sudo")
		must(t, os.Chown(string(mac.Home), 0, -1))
	}
	wantSame(t, before, snapshot(mac))

	mac.WriteFile(custom, "\ufeff{}\r\n")
	mac.Kairos("install", "--config", custom, "--apps", "calendar", "--sign", "Kairos Local")
	wantText(t, mac.ReadFile(custom), "\ufeff{\r\n  \"mcpServers\"", mac.Home.Binary("kairos"))
	simtest.Parse(t, mac.Kairos("health", "--json")).Want("summary", "Kairos is working.")
	// With a certificate, macOS does not ask again.
	mac.Set("prompt", "deny")
	wantText(t, run(t, mac.Command(filepath.Join(newer.Build(t), "kairos"), "install")), "Kairos is working.")
}

func TestWhenNoPromptAppearsForAnAgentTheAppIsOpened(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Files: choirWorld, Switches: map[string]string{"permission.calendar": "unasked", "prompt": "only-when-opened"}})
	mac.Client().Call("calendar_read", choirDay).Want("count", 1)
}

func TestTakingOverFromKairosForNode(t *testing.T) {
	t.Parallel()
	mac := simtest.Boot(t, simtest.Setup{Files: choirWorld})
	mac.WriteFile(claudeConfig(mac), `{"mcpServers": {"kairos": {"command": "/old/node", "args": ["/old/server.js"],
		"env": {"KAIROS_APPS": "calendar, music", "KAIROS_WRITE": "calendar", "KAIROS_CONFIRM": "false", "KAIROS_MAX_RESULT_CHARS": "8,000", "KAIROS_MAX_REMOVALS": "5"}}}}`)
	agent := mac.Home.Join("Library/LaunchAgents/kairos.music-log.plist")
	mac.WriteFile(agent, `<plist><dict><key>Label</key><string>kairos.music-log</string><key>ProgramArguments</key><array><string>/old/node</string></array></dict></plist>`)
	run(t, mac.Command("launchctl", "bootstrap", fmt.Sprint("gui/", os.Getuid()), agent))
	kept := map[string]string{
		"../../LaunchAgents/my.kairos-music-backup.plist": "<plist/>",
		"activity/2026-10.jsonl":                          "{}\n", "backups/note.html": "<div>old</div>",
		"music/catalog.json": `{"v":1,"tracks":{"00000000000000A1":{"name":"Tide","artist":"Low Sun","album":"Coast","duration_s":200}}}`,
		"music/snapshots-2026.jsonl": `{"v":1,"t":"2026-10-01T10:00:00+02:00","kind":"baseline","counts":{"00000000000000A1":4}}` + "\n" +
			`{"v":1,"t":"2026-10-01T12:00:00+02:00","kind":"delta","counts":{"00000000000000A1":6},"last":{"00000000000000A1":"2026-10-01T11:30:00+02:00"}}` + "\n",
	}
	for path, content := range kept {
		mac.WriteFile(mac.Home.Data(path), content)
	}

	wantText(t, mac.Kairos("install"), "can no longer be undone", "Kairos: Create Note,", "KAIROS_MAX_REMOVALS")
	wantText(t, mac.ReadFile(mac.Home.Settings()), "apps = ['calendar', 'music']", "write = ['calendar']", "confirm = 'off'", "music_log = true", "max_result_chars = 8000")
	asClaudeWould(mac).Call("music_history_top", args{"since": "2026-10-01", "until": "2026-10-01"}).Want("items.0.name", "Tide", "total_plays", 2)
	for path, content := range kept {
		if mac.ReadFile(mac.Home.Data(path)) != content {
			t.Errorf("%s was changed", path)
		}
	}
}
