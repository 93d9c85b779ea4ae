package main

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func wantNoText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestSettingUp(t *testing.T) {
	t.Parallel()
	shared := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders", Files: choirWorld, Flags: []string{"--write", "calendar"}})
	step := func(name string, test func(*testing.T, *simtest.Mac)) {
		t.Run(name, func(t *testing.T) {
			mac := *shared
			mac.TB = t
			test(t, &mac)
		})
	}
	step("a client's variable moves its file, also for health and disconnect", func(t *testing.T, mac *simtest.Mac) {
		for client, c := range map[string]struct{ variable, file, usual string }{
			"codex":       {"CODEX_HOME", "config.toml", ".codex"},
			"claude-code": {"CLAUDE_CONFIG_DIR", ".claude.json", ".claude.json"},
		} {
			cmd := mac.Command("kairos", "connect", client)
			cmd.Env = append(cmd.Env, c.variable+"="+mac.Home.Join("else where"))
			run(t, cmd)
			file := mac.Home.Join("else where", c.file)
			wantText(t, mac.ReadFile(file), "--connection")
			if _, err := os.Stat(mac.Home.Join(c.usual)); err == nil {
				t.Errorf("%s was written", c.usual)
			}
			simtest.Parse(t, mac.Kairos("health", "--json")).Get("checks").Where("check", client+" entry").Want("status", "ok")
			mac.Kairos("disconnect", client)
			wantNoText(t, mac.ReadFile(file)+mac.Kairos("connection", "list"), "--connection", client)
		}
	})
	step("an earlier entry keeps its restrictions and its connection", func(t *testing.T, mac *simtest.Mac) {
		mac.Kairos("connection", "add", "narrow")
		file := mac.Home.Join("codex.toml")
		mac.WriteFile(file, "[mcp_servers.kairos]\ncommand = 'old'\nargs = ['mcp', '--connection=narrow']\ndisabled_tools = [\"mail_read\"]\n")
		mac.Kairos("connect", "codex", "--config", file)
		wantText(t, mac.ReadFile(file), `disabled_tools = ["mail_read"]`, "'narrow'", mac.Home.Binary("kairos"))
		mac.Connect("narrow").Fail(fault.NotAllowed, "calendar_read", nil)
	})
	step("print honours read", func(t *testing.T, mac *simtest.Mac) {
		simtest.Parse(t, mac.Kairos("connect", "editor", "--print", "--read", "reminders")).Want("mcpServers.kairos.args", "mcp|--connection|editor")
		editor := mac.Connect("editor")
		editor.Call("reminders_lists", nil)
		editor.Fail(fault.NotAllowed, "calendar_read", nil)
	})
	step("a right that does not exist is refused, and not shown", func(t *testing.T, mac *simtest.Mac) {
		mac.Kairos("connection", "add", "scripts")
		out, status := mac.Try("connection", "grant", "scripts", "music", "all", "delete")
		wantText(t, out, "Music has no right to delete", "Nothing was granted")
		if status != fault.InvalidInput.ExitStatus() {
			t.Errorf("the status is %d", status)
		}
		simtest.Parse(t, mac.Kairos("connection", "grant", "scripts", "calendar", "all", "all", "--json")).Want("grants.0.actions", "read|create|edit|delete")
		if shown := mac.Kairos("connection", "show", "claude"); strings.Count(shown, "complete") != 1 {
			t.Errorf("only reminders can be completed:\n%s", shown)
		}
	})
	step("a change of settings shows old and new", func(t *testing.T, mac *simtest.Mac) {
		wantText(t, mac.Kairos("install", "--write", "reminders"), "write:  calendar → reminders", "Can change:  Reminders\n", "Try asking")
		wantText(t, mac.Kairos("status"), "Can read:    Calendar, Reminders\n", "Can change:  Reminders\n", "previewed")
		wantText(t, mac.Kairos("install", "--write", "mail"), "Mail is switched off")
		mac.Kairos("connect", "gemini", "--read", "calendar")
		wantText(t, mac.Kairos("connect", "gemini", "--read", "reminders"), "read:  calendar → reminders")
	})
	step("a change of settings asks macOS only about an app that it switches on", func(t *testing.T, mac *simtest.Mac) {
		out := mac.Kairos("install", "--apps", "calendar,reminders,music")
		wantText(t, out, "Music      waiting")
		wantNoText(t, out, "Calendar   waiting")
	})
	step("status leaves no false alarm in the logs", func(t *testing.T, mac *simtest.Mac) {
		mac.Kairos("status")
		wantNoText(t, mac.Kairos("logs"), "another version")
	})
	step("Zed's settings may end in a comment without a newline", func(t *testing.T, mac *simtest.Mac) {
		file := mac.Home.Join(".config/zed/settings.json")
		mac.WriteFile(file, "{\n}\n// the end")
		mac.Kairos("connect", "zed")
		wantText(t, mac.ReadFile(file), `"context_servers"`, "}\n// the end")
	})
	step("health names the entry of a removed connection", func(t *testing.T, mac *simtest.Mac) {
		mac.Kairos("connect", "cursor")
		wantText(t, mac.Kairos("connection", "remove", "cursor"), "kairos disconnect cursor")
		wantText(t, mac.Kairos("health"), "Cursor starts Kairos, but its connection was removed")
		mac.Kairos("disconnect", "cursor")
		wantNoText(t, mac.Kairos("health"), "Cursor")
	})
	step("a disconnected Claude stays so", func(t *testing.T, mac *simtest.Mac) {
		mac.Kairos("disconnect", "claude")
		wantText(t, mac.Kairos("install"), "Kairos is working.")
		wantNoText(t, mac.ReadFile(claudeConfig(mac)), "kairos")
	})
	step("a day, a search and a tool for people", func(t *testing.T, mac *simtest.Mac) {
		wantText(t, mac.Kairos("day", "2027-03-09"), "Tue 2027-03-09", "  18:00–19:00  Choir (")
		wantText(t, mac.Kairos("day", "9", "March", "2027", "--until", "2027-03-10"), "Tue 2027-03-09 18:00–19:00  Choir", "Hours by calendar\n  1 h  ")
		wantText(t, mac.Kairos("search", "choir", "--since", "2027-01-01"), "Calendar  Tue 2027-03-09  Choir")
		wantText(t, mac.Kairos("search", "oboe"), "Nothing was found.")
		wantText(t, mac.Kairos("tools", "calendar_create"), "Required.", "kairos call calendar_create '{", "may not use it now")
	})
	step("an error speaks to the person, and names the command's own help", func(t *testing.T, mac *simtest.Mac) {
		out, _ := mac.Try("connection", "grant")
		wantText(t, out, "See `kairos connection grant --help`.")
		mac.Kairos("pause")
		defer mac.Kairos("resume")
		out, _ = mac.Try("day")
		wantText(t, out, "You can run `kairos resume`.")
	})
	step("logs are followed across a rotation", func(t *testing.T, mac *simtest.Mac) {
		log := mac.Home.Logs("bus.crash.log")
		mac.WriteFile(log, "first\n")
		cmd := mac.Command("kairos", "logs", "bus", "--follow")
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
		lines := bufio.NewScanner(out)
		for _, want := range []string{"bus.crash: first", "bus.crash: after it"} {
			for lines.Text() != want {
				if !lines.Scan() {
					t.Fatalf("%q never came", want)
				}
			}
			must(t, os.Rename(log, log+".old"))
			mac.WriteFile(log, "after it\n")
		}
	})
}
