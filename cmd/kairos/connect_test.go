package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func connectKeepsEachClientsFileAndUninstallRestoresIt(t *testing.T, mac *simtest.Mac) {
	theirs := map[string]string{
		"claude-code": `{"numStartups":3,"projects":{"/a":{"mcpServers":{}}},"mcpServers":{"a":{"command":"x"}}}`,
		"cursor":      "{\r\n    \"mcpServers\": {\r\n        \"a\": {}\r\n    }\r\n}\r\n",
		"codex":       "# mine\nmodel = \"m\"\n\n[mcp_servers.a]\ncommand = \"x\" # why\n",
		"vscode":      "{\n  \"servers\": {\n    \"a\": {} // why\n  }\n}\n",
		"gemini":      "{\n  \"theme\": \"dark\",\n  \"mcpServers\": {\n  }\n}\n",
		"cline":       `{"mcpServers":{"a":{"timeout":60}}}`,
		"devin":       `{"mcpServers":{"a":{}}}`,
		"zed":         "// Zed\n{\n  /* mine */\n  \"context_servers\": {\n    \"a\": {}\n  },\n}\n",
	}
	for _, target := range clientconfig.Known[1:] {
		path := mac.Home.Join(target.File)
		mac.WriteFile(path, theirs[target.Name])
		wantText(t, mac.Kairos("connect", target.Name, "--print"), "--connection")
		if mac.ReadFile(path) != theirs[target.Name] || strings.Contains(mac.Kairos("connection", "list"), target.Name) {
			t.Errorf("--print changed something for %s", target.Name)
		}
		wantText(t, mac.Kairos("connect", target.Title, "--yes"), path, "may read")
		wantText(t, mac.Kairos("connect", target.Name), "already")
		config, err := target.Read(mac.Home)
		must(t, err)
		client := mac.Launch(nil, config.Entry.Command, config.Entry.Args...)
		client.Call("kairos_help", nil).Want("connection", target.Name)
		client.Fail(fault.NotAllowed, "calendar_create", args{"title": "x", "start": "today"})
		backups, _ := filepath.Glob(mac.Home.Data("client-copies", target.Name+"-*"))
		if len(backups) != 1 || mac.ReadFile(backups[0]) != theirs[target.Name] {
			t.Errorf("the backups of %s are %v", target.Name, backups)
		}
		if strings.Contains(mac.ReadFile(path), mac.ReadFile(mac.Home.Data("keys/connections", target.Name+".nk"))) {
			t.Errorf("%s holds a key", path)
		}
	}
	mac.Kairos("uninstall")
	for _, target := range clientconfig.Known[1:] {
		if got := mac.ReadFile(mac.Home.Join(target.File)); strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(theirs[target.Name]), "") {
			t.Errorf("%s is now %q", target.Name, got)
		}
	}
}

func TestConnect(t *testing.T) {
	mac := startChoir(t)
	connectFollowsALinkAndRefusesWhatItCannotEdit(t, mac)
	connectKeepsEachClientsFileAndUninstallRestoresIt(t, mac)
}

func connectFollowsALinkAndRefusesWhatItCannotEdit(t *testing.T, mac *simtest.Mac) {
	target := mac.Home.Join("dotfiles/cursor.json")
	link := mac.Home.Join(".cursor/mcp.json")
	mac.WriteFile(target, "{}")
	must(t, os.MkdirAll(filepath.Dir(link), 0o700))
	must(t, os.Symlink(target, link))
	wantText(t, mac.Kairos("connect", "cursor", "--read", "none", "--confirm", "dialog"), "confirm dialog")
	wantText(t, mac.ReadFile(target), "kairos")
	mac.Connect("cursor").Fail(fault.NotAllowed, "calendar_read", nil)

	const inline = "mcp_servers = { a = { command = \"x\" } }\n"
	mac.WriteFile(mac.Home.Join(".codex/config.toml"), inline)
	out, _ := mac.Try("connect", "codex")
	wantText(t, out, "--print")
	if mac.ReadFile(mac.Home.Join(".codex/config.toml")) != inline {
		t.Error("the file was changed")
	}
	simtest.Parse(t, mac.Kairos("connection", "list", "--json")).Want("connections.*.name", "claude|terminal|cursor")
	out, _ = mac.Try("connect", "emacs")
	wantText(t, out, "--print", "zed")
	wantText(t, mac.Kairos("connect", "My Agent", "--print"), `"my-agent"`)
	mac.Kairos("connection", "remove", "cursor")
	must(t, os.RemoveAll(filepath.Dir(link)))
}

func TestClientsThatNeedMore(t *testing.T) {
	mac := startChoir(t, "--write", "calendar")
	with := func(variable string, args ...string) string {
		cmd := mac.Command("kairos", args...)
		cmd.Env = append(cmd.Env, variable)
		return run(t, cmd)
	}
	t.Run("Cline gets results that it does not cut", func(t *testing.T) {
		with("CLINE_DIR="+mac.Home.Join("elsewhere"), "connect", "cline", "--yes")
		wantText(t, mac.ReadFile(mac.Home.Join("elsewhere/data/settings/cline_mcp_settings.json")), `"KAIROS_MAX_RESULT_CHARS"`, `"7500"`)
	})
	t.Run("Gemini's home is followed", func(t *testing.T) {
		with("GEMINI_CLI_HOME="+mac.Home.Join("other"), "connect", "gemini", "--yes")
		wantText(t, mac.ReadFile(mac.Home.Join("other/.gemini/settings.json")), `"gemini"`)
	})
	t.Run("JetBrains' entry is printed", func(t *testing.T) {
		wantText(t, run(t, mac.Command("kairos", "connect", "JetBrains", "--read", "calendar")), `"jetbrains"`, "AI Assistant")
		mac.Connect("jetbrains").For(t).Call("calendar_read", choirDay).Want("count", 1)
	})
	t.Run("a client that has copied Claude's entry is named", func(t *testing.T) {
		call := func(args ...string) {
			client := mcp.NewClient(&mcp.Implementation{Name: "Visual Studio Code", Version: "1"}, nil)
			session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: mac.Command("kairos", args...)}, nil)
			must(t, err)
			defer session.Close()
			_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "calendar_create", Arguments: simtest.Args{"title": "Swim", "start": "tomorrow"}})
			must(t, err)
		}
		call("mcp")
		wantText(t, mac.Kairos("health"), "VS Code uses Claude's entry", "kairos connect vscode")
		mac.Kairos("connect", "vscode", "--yes")
		call("mcp", "--connection", "vscode")
		wantNoText(t, mac.Kairos("health"), "uses Claude's entry")
		simtest.Parse(t, mac.Kairos("activity", "--json")).Want("changes.*.status", "refused|done", "changes.*.client", "visual-studio-code|visual-studio-code")
	})
	t.Run("a step names its tool as the client shows it", func(t *testing.T) {
		step := simtest.Args{"tool": "mcp__kairos__calendar_create", "arguments": simtest.Args{"title": "Vet", "start": "tomorrow"}}
		mac.Client().For(t).Do("kairos_apply", simtest.Args{"steps": []simtest.Args{step}}).Want("steps.*.status", "done").Mentions("steps.0.summary", "“Vet”")
	})
}
