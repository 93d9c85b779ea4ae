package clientconfig_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

// fixture is one client's file in a home folder of its own.
type fixture struct {
	*testing.T
	client clientconfig.Client
	home   paths.Home
	path   string
}

// newFixture makes no file for empty text.
func newFixture(t *testing.T, name, text string) fixture {
	t.Helper()
	client, err := clientconfig.Named(name)
	home := paths.Home(filepath.Join(t.TempDir(), `Zoë "O'Neil" & co\`))
	f := fixture{t, client, home, home.Join(client.File)}
	f.must(err)
	if text != "" {
		f.must(os.MkdirAll(filepath.Dir(f.path), 0o700))
		f.must(os.WriteFile(f.path, []byte(text), 0o600))
	}
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) read() *clientconfig.Config {
	f.Helper()
	file, err := f.client.Read(f.home)
	f.must(err)
	return file
}

func (f fixture) text(path string) string {
	f.Helper()
	data, err := os.ReadFile(path)
	f.must(err)
	return string(data)
}

// connect writes the entry, checks that it reads back, and returns the path of the backup.
func (f fixture) connect() string {
	f.Helper()
	entry := f.client.Entry(f.home)
	if earlier := f.read().Entry; earlier != nil {
		entry.Env = earlier.Env
	}
	backup, err := f.read().Write(&entry)
	f.must(err)
	if got := f.read().Entry; !reflect.DeepEqual(got, &entry) || !got.Starts(f.home) {
		f.Errorf("the entry reads back as %+v, in\n%s", got, f.text(f.path))
	}
	return backup
}

func TestANewFileForEachClient(t *testing.T) {
	for _, name := range clientconfig.Names() {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, name, "")
			if backup := f.connect(); backup != "" {
				t.Errorf("a file that did not exist has the backup %s", backup)
			}
		})
	}
}

func TestEverythingElseInAFileIsKept(t *testing.T) {
	for _, c := range []struct {
		name, client, text string
		// kept must be there after adding the entry and after removing it.
		kept []string
	}{
		{"order and numbers", "claude", `{"z": 1.50, "a": 12345678901234567890}`, []string{`"z": 1.50, "a": 12345678901234567890`}},
		{"another server", "claude", `{"mcpServers": {"other": {"command": "x"}}}`, []string{`"other": {"command": "x"}`}},
		{"servers that are null", "claude", `{"mcpServers": null, "a": 1}`, []string{`"a": 1`}},
		{"a byte order mark, tabs and CRLF", "claude", "\ufeff{\r\n\t\"a\": 1\r\n}\r\n", []string{"\ufeff{\r\n\t\"a\": 1,\r\n\t\"mcpServers\""}},
		{"comments and trailing commas", "zed", "// top\n{\n  \"context_servers\": {\n    \"other\": {}, // mine\n  },\n}\n", []string{"// top", "// mine", `"other": {}`}},
		{"a last comment without a newline", "zed", "{\n}\n// the end", []string{"}\n// the end"}},
		{"only a comment", "zed", "// mine", []string{"// mine\n"}},
		{"only comments, with CRLF", "vscode", "/* mine */\r\n// too\r\n", []string{"/* mine */\r\n// too"}},
		{"only a TOML comment", "codex", "# mine", []string{"# mine"}},
		{"an old entry before another", "claude", `{"mcpServers": {"kairos": {"command": "node"}, "other": {}}}`, []string{`"other": {}`}},
		{"TOML's comments and tables", "codex", "# mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'y' # why\n", []string{"# mine\nmodel = 'x'", "command = 'y' # why"}},
		{"an old TOML entry with a subtable", "codex", "[mcp_servers.kairos]\ncommand = 'node'\n[mcp_servers.kairos.env]\nA = 'b'\n[tui]\nx = 1\n", []string{"[tui]\nx = 1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, c.client, c.text)
			if backup := f.text(f.connect()); backup != c.text {
				t.Errorf("the backup is %q", backup)
			}
			added := f.text(f.path)
			_, err := f.read().Write(nil)
			f.must(err)
			removed := f.text(f.path)
			if f.read().Entry != nil {
				t.Errorf("the entry is still in %q", removed)
			}
			for _, part := range c.kept {
				if !strings.Contains(added, part) || !strings.Contains(removed, part) {
					t.Errorf("%q is lost from %q or %q", part, added, removed)
				}
			}
		})
	}
}

func TestAnEarlierEntryKeepsItsOtherKeys(t *testing.T) {
	for _, c := range []struct {
		name, client, text string
		kept               []string
	}{
		{
			"Codex's disabled_tools", "codex",
			"[mcp_servers.kairos]\n# mine\ncommand = 'node' # old\nargs = [\n  'a',\n]\ndisabled_tools = [\"mail_read\"]\n[mcp_servers.kairos.tools.x]\ncommand = 'y'\n",
			[]string{"# mine\n", "# old\n", "disabled_tools = [\"mail_read\"]\n", "[mcp_servers.kairos.tools.x]\ncommand = 'y'\n"},
		},
		{"Codex's enabled, with CRLF and a url", "codex", "[mcp_servers.kairos]\r\nenabled = false\r\nurl = 'https://example.com'\r\n", []string{"enabled = false\r\n"}},
		{
			"Gemini's excludeTools", "gemini",
			"{\"mcpServers\": {\"kairos\": {\"command\": \"node\", // old\n \"excludeTools\": [\"mail_read\"], \"timeout\": 1e4}}}",
			[]string{"// old", `"excludeTools": ["mail_read"], "timeout": 1e4`},
		},
		{"an entry for HTTP", "claude-code", `{"mcpServers": {"kairos": {"type": "http", "url": "https://example.com", "disabled": true}}}`, []string{`"disabled": true`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, c.client, c.text)
			f.connect()
			text := f.text(f.path)
			for _, part := range c.kept {
				if !strings.Contains(text, part) {
					t.Errorf("%q is lost from %q", part, text)
				}
			}
			if strings.Contains(text, "url") {
				t.Errorf("the old address is still in %q", text)
			}
		})
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ name, client, text, mention string }{
		{"curly quotation marks", "claude", "{\n“a”: 1}", "line 2"},
		{"a comment where the client allows none", "claude", "{\n\n// mine\n}", "line 3"},
		{"a list", "claude", "[]", "JSON object"},
		{"servers that are a list", "cursor", "{\n\"mcpServers\": []}", "line 2: mcpServers is not an object"},
		{"an entry with a number", "claude", `{"mcpServers": {"kairos": {"command": 1}}}`, "must hold text"},
		{"broken TOML", "codex", "a = 1\nb = \n", "line 2"},
		{"TOML servers in an inline table", "codex", "mcp_servers = { other = { command = 'x' } }\n", "--print"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, c.client, c.text)
			entry := f.client.Entry(f.home)
			file, err := f.client.Read(f.home)
			if err == nil {
				_, err = file.Write(&entry)
			}
			if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), c.mention) {
				t.Errorf("got %v, want an error that names %q", err, c.mention)
			}
			if got := f.text(f.path); got != c.text {
				t.Errorf("the file is now %q", got)
			}
		})
	}
}

func TestWriting(t *testing.T) {
	t.Run("a file that the client saved meanwhile is left alone", func(t *testing.T) {
		f := newFixture(t, "claude", "{}")
		file := f.read()
		f.must(os.WriteFile(f.path, []byte(`{"new":1}`), 0o600))
		_, err := file.Write(&clientconfig.Entry{Command: "kairos"})
		if !fault.Is(err, fault.Conflict) || f.text(f.path) != `{"new":1}` {
			t.Errorf("got %v, and the file is %q", err, f.text(f.path))
		}
	})
	t.Run("a link stays a link, and its file keeps its mode", func(t *testing.T) {
		f := newFixture(t, "cursor", "{}")
		target := f.home.Join("dotfile.json")
		f.must(os.Rename(f.path, target))
		f.must(os.Chmod(target, 0o400))
		f.must(os.Symlink(target, f.path))
		f.connect()
		info, err := os.Stat(target)
		f.must(err)
		if !strings.Contains(f.text(target), "kairos") || info.Mode() != 0o400 {
			t.Errorf("the linked file has mode %v and holds %q", info.Mode(), f.text(target))
		}
	})
}

func TestNamesAsPeopleSpellThem(t *testing.T) {
	for typed, want := range map[string]string{"Claude Desktop": "claude", "claude_code": "claude-code", "VS Code": "vscode", "Gemini CLI": "gemini"} {
		t.Run(typed, func(t *testing.T) {
			if client, err := clientconfig.Named(typed); err != nil || client.Name != want {
				t.Errorf("got %q, %v", client.Name, err)
			}
		})
	}
}

func TestALinkWhoseTargetIsMissingStaysALink(t *testing.T) {
	for name, c := range map[string]struct{ link, to, written string }{
		"the file":   {".cursor/mcp.json", "../dotfiles/cursor.json", "dotfiles/cursor.json"},
		"its folder": {".cursor", "dotfiles/cursor", "dotfiles/cursor/mcp.json"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "cursor", "")
			f.must(os.MkdirAll(filepath.Dir(f.home.Join(c.link)), 0o700))
			f.must(os.Symlink(c.to, f.home.Join(c.link)))
			f.connect()
			if to, _ := os.Readlink(f.home.Join(c.link)); to != c.to || f.text(f.home.Join(c.written)) != f.text(f.path) {
				t.Errorf("the link leads to %q", to)
			}
		})
	}
}

func TestOnlyTheLastCopyOfAFileIsKept(t *testing.T) {
	f := newFixture(t, "cursor", `{"token": 3}`)
	for name, text := range map[string]string{"20260102-080000-77": "first", "20261230-070000-5": "second", "mine": "the user's"} {
		f.must(os.WriteFile(f.path+".backup-"+name, []byte(text), 0o600))
	}
	wantOnly := func(want string) {
		t.Helper()
		copies, err := os.ReadDir(clientconfig.CopiesFolder(f.home))
		f.must(err)
		if len(copies) != 1 || f.text(filepath.Join(clientconfig.CopiesFolder(f.home), copies[0].Name())) != want {
			t.Errorf("the copies are %v, want one with %q", copies, want)
		}
		if beside, _ := os.ReadDir(filepath.Dir(f.path)); len(beside) != 2 || beside[1].Name() != "mcp.json.backup-mine" {
			t.Errorf("beside the file lie %v", beside)
		}
	}
	f.must(clientconfig.GatherCopies(f.home))
	wantOnly("second")
	f.connect()
	wantOnly(`{"token": 3}`)
	connected := f.text(f.path)
	_, err := f.read().Write(nil)
	f.must(err)
	wantOnly(connected)
}
