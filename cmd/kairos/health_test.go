package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kairos/shared/policy/access"
	"kairos/shared/simtest"
)

func TestHealthNamesEachCauseWithItsFix(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Generate: "demo"})
	type mend = func()
	rewrite := func(path string, change func(string) string) func() mend {
		return func() mend {
			before := mac.ReadFile(path)
			mac.WriteFile(path, change(before))
			return func() { mac.WriteFile(path, before) }
		}
	}
	replace := func(path, old, with string) func() mend {
		return rewrite(path, func(text string) string { return strings.ReplaceAll(text, old, with) })
	}
	away := func(path string) func() mend {
		return func() mend {
			must(t, os.Rename(path, mac.Dir+"/away"))
			return func() { must(t, os.Rename(mac.Dir+"/away", path)) }
		}
	}
	deny := func(app string) func() mend {
		return func() mend {
			mac.Set("permission."+app, "denied")
			return func() { mac.Set("permission."+app, "granted") }
		}
	}
	type breakage struct {
		check, fix string
		spoil      func() mend
	}
	cases := []breakage{
		{"settings", "Correct that line", replace(mac.Home.Settings(), "confirm = 'on'", "confirm = 'maybe'")},
		{"connection", "Correct that line", replace(mac.Home.Connections(), `"read"`, `"reed"`)},
		{"connection", "kairos resume", func() mend { mac.Kairos("pause"); return func() { mac.Kairos("resume") } }},
		{"key", "kairos install", away(mac.Home.Data("keys/connections/terminal.nk"))},
		{"key", "kairos install", rewrite(mac.Home.Data("keys/connections/claude.nk"), func(string) string { return mac.ReadFile(mac.Home.Data("keys/agents/mail.nk")) })},
		{"claude entry", "resume claude", replace(mac.Home.Connections(), `"name": "claude",`, `"name": "claude", "paused": true,`)},
		{"claude entry", "kairos connect claude", func() mend {
			restore := replace(mac.Home.Connections(), `"claude"`, `"other"`)()
			mac.WriteFile(mac.Home.Data("keys/connections/other.nk"), mac.ReadFile(mac.Home.Data("keys/connections/claude.nk")))
			return func() { restore(); must(t, os.Remove(mac.Home.Data("keys/connections/other.nk"))) }
		}},
		{"bundle", "install.sh", away(mac.Home.Bundle())},
		{"bundle", "install.sh", replace(mac.Home.Bundle()+"/Contents/Info.plist", "your events", "my events")},
		{"file modes", "kairos install", func() mend {
			must(t, os.Chmod(mac.Home.Data("keys/agents/mail.nk"), 0o644))
			return func() { mac.Kairos("install") }
		}},
		{"claude entry", "kairos connect claude", replace(claudeConfig(mac), "Kairos.app", "Other.app")},
		{"claude entry", "Correct that", replace(claudeConfig(mac), `"args"`, `args`)},
		{"agent bus", "kairos restart bus", func() mend { return mac.Stop("bus") }},
		{"agent front", "kairos restart front", func() mend { return mac.Stop("front") }},
		{"agent notes", "kairos restart notes", func() mend {
			pid := mac.Signal("notes", syscall.SIGSTOP)
			return func() { must(t, syscall.Kill(pid, syscall.SIGCONT)) }
		}},
		{"agent mail", "kairos install", func() mend {
			mac.Stop("mail")
			must(t, os.Remove(mac.Home.Join("Library/LaunchAgents/kairos.mail.plist")))
			return func() { mac.Kairos("install") }
		}},
		{"agent music", "kairos restart music", func() mend {
			restore := replace(mac.Home.Join("Library/LaunchAgents/kairos.music.plist"), mac.Home.Binary("kairos"), filepath.Join(newer.Build(t), "kairos"))()
			mac.Kairos("restart", "music")
			return func() { restore(); mac.Kairos("restart", "music") }
		}},
		{"shortcuts", "kairos install", func() mend {
			mac.Add(simtest.Files{"world.json": `{"notes":{"delete_shortcuts":["Kairos: Read Note v2"]}}`})
			return func() { mac.Kairos("install") }
		}},
		{"play log", "backup", func() mend {
			start := mac.Stop("music-log")
			must(t, os.RemoveAll(mac.Home.Data("music")))
			mac.WriteFile(mac.Home.Data("music/playlog.db"), "this is no database, not in the least")
			start()
			return func() { must(t, os.Remove(mac.Home.Data("music/playlog.db"))) }
		}},
	}
	for _, app := range access.Apps {
		cases = append(cases, breakage{"permission", "Privacy & Security", deny(app)})
	}
	for _, c := range cases {
		mend := c.spoil()
		out, _ := mac.Command("kairos", "health", "--json").Output()
		var found []simtest.JSON
		for _, check := range simtest.Parse(t, string(out)).Items("checks") {
			if status := check.Text("status"); status == "problem" || status == "warning" {
				found = append(found, check)
			}
		}
		if len(found) != 1 {
			t.Errorf("with %s broken, health finds %v", c.check, found)
		} else {
			found[0].Want("check", c.check).Mentions("fix", c.fix)
		}
		mend()
	}

	mac.Set("running.mail", "false")
	mac.Set("running.music", "false")
	must(t, os.WriteFile(mac.Home.Logs(".DS_Store"), nil, 0o644))
	before := snapshot(mac)
	if cost := mac.Cost(func() { wantText(t, mac.Kairos("health"), "Kairos is working.") }); cost.AppsOpened != 0 {
		t.Error("health opened an app")
	}
	wantSame(t, before, snapshot(mac))

	old := simtest.Boot(t, simtest.Setup{MacOS: 13})
	for _, command := range []string{"health", "install"} {
		out, _ := old.Try(command)
		wantText(t, out, "needs 14 or later", "Software Update")
	}
}

func TestTheSelfTestPassesCleansUpAndNoticesFaults(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Generate: "demo", Flags: []string{"--write", "none"}})
	before := mac.Dump()
	if _, status := mac.Try("selftest"); status == 0 {
		t.Error("the self-test ran unasked")
	}
	mac.Kairos("selftest", "--yes")
	report := mac.ReadFile(mac.Home.Logs("selftest.txt"))
	wantText(t, report, "(simulated)", "; 0 failed;", "skipped mail", "calendar write", "Left for you to remove")
	for _, personal := range []string{"Ines", "example.com", "iCloud", string(mac.Home)} {
		if strings.Contains(report, personal) {
			t.Errorf("the report holds %q:\n%s", personal, report)
		}
	}
	after := mac.Dump().Want("calendar", before.Text("calendar"), "reminders", before.Text("reminders"))
	for _, item := range append(after.Items("notes.notes"), after.Items("mail.messages")...) {
		if strings.Contains(item.String(), access.TestName) && item.Text("deleted") != "true" && item.Text("mailbox") != "Deleted Messages" {
			t.Errorf("the self-test left %s", item)
		}
	}
	if strings.Contains(mac.Kairos("connection", "list"), "selftest") {
		t.Error("its connection is left")
	}
	wantText(t, mac.Kairos("activity", "--connection", "selftest"), "undone")

	mac.Kairos("install", "--apps", "reminders")
	mac.Set("fault.reminders", "ignore")
	out, status := mac.Try("selftest", "--yes")
	wantText(t, out, "failed  reminders", "not_applied")
	if status != 1 {
		t.Errorf("with a fault, the status is %d", status)
	}
}
