// Package clientconfig edits the kairos entry in the configuration of MCP clients, and nothing else in it.
package clientconfig

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"kairos/launchd"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
	"kairos/shared/storage/files"
	"kairos/shared/text/safetext"
)

const entryName = "kairos"

// Client is an MCP client that Kairos can configure.
type Client struct {
	// Name is also that of its connection.
	Name, Title string
	// File is below the home folder, unless it is absolute.
	File    string
	servers string
	// moves are the variables that put the file elsewhere. The first that is set counts.
	moves []move
	// app is the client's name in Applications, and callsItself the start of the name that it gives a server.
	app, callsItself string
	// cutsAt is set for a client that cuts results of the usual size.
	cutsAt int
	// PasteInto is set for a client whose file is not known.
	PasteInto string
	// typed entries say "type": "stdio"; relaxed files may hold comments and trailing commas.
	typed, relaxed bool
}

// move is a variable, and the file's path below what it names.
type move struct{ variable, below string }

// DesktopsName is what Claude Desktop calls itself.
const DesktopsName = "claude-ai"

var jetBrains = Client{Name: "jetbrains", Title: "JetBrains", servers: "mcpServers", PasteInto: "Settings > Tools > AI Assistant > Model Context Protocol"}

// Known lists the clients. The first is the one that the installer sets up.
var Known = []Client{
	{Name: connections.Claude, Title: "Claude", File: "Library/Application Support/Claude/claude_desktop_config.json", app: "Claude.app", servers: "mcpServers"},
	{Name: "claude-code", Title: "Claude Code", File: ".claude.json", moves: []move{{"CLAUDE_CONFIG_DIR", ".claude.json"}}, servers: "mcpServers", typed: true},
	{Name: "cursor", Title: "Cursor", File: ".cursor/mcp.json", app: "Cursor.app", servers: "mcpServers", typed: true, relaxed: true},
	{Name: "codex", Title: "Codex", File: ".codex/config.toml", moves: []move{{"CODEX_HOME", "config.toml"}}, servers: "mcp_servers"},
	{Name: "vscode", Title: "VS Code", File: "Library/Application Support/Code/User/mcp.json", app: "Visual Studio Code.app", callsItself: "visual-studio-code", servers: "servers", typed: true, relaxed: true},
	{Name: "gemini", Title: "Gemini CLI", File: ".gemini/settings.json", moves: []move{{"GEMINI_CLI_HOME", ".gemini/settings.json"}}, servers: "mcpServers", relaxed: true},
	{Name: "zed", Title: "Zed", File: ".config/zed/settings.json", app: "Zed.app", servers: "context_servers", relaxed: true},
	{Name: "cline", Title: "Cline", File: ".cline/data/settings/cline_mcp_settings.json", servers: "mcpServers", cutsAt: 8000, moves: []move{
		{"CLINE_MCP_SETTINGS_PATH", ""}, {"CLINE_DATA_DIR", "settings/cline_mcp_settings.json"}, {"CLINE_DIR", "data/settings/cline_mcp_settings.json"},
	}},
	{Name: "devin", Title: "Devin Desktop", File: ".config/devin/mcp_config.json", app: "Devin.app", servers: "mcpServers", relaxed: true},
}

// Names lists the known clients' names.
func Names() (names []string) {
	for _, client := range Known {
		names = append(names, client.Name)
	}
	return append(names, jetBrains.Name)
}

// CallingItself finds the client, other than Claude Desktop, that gives a server this name.
func CallingItself(name string) (found Client, ok bool) {
	for _, client := range append(slices.Clone(Known[1:]), jetBrains) {
		if strings.HasPrefix(name+"-", cmp.Or(client.callsItself, client.Name)+"-") {
			return client, true
		}
	}
	return found, false
}

// Named finds a client as people spell it. Any other name gives a client with the common format and no file.
func Named(name string) (Client, error) {
	squeeze := strings.NewReplacer("-", "", "_", "", " ", "", "desktop", "", "cli", "").Replace
	name = strings.Join(strings.Fields(strings.ToLower(name)), "-")
	if at := slices.IndexFunc(Known, func(c Client) bool { return squeeze(c.Name) == squeeze(name) }); at >= 0 {
		return Known[at], nil
	}
	if squeeze(name) == jetBrains.Name {
		return jetBrains, nil
	}
	return Client{Name: name, Title: name, servers: "mcpServers"}, fault.New(fault.InvalidInput, "Kairos does not know the client %s.", safetext.Quote(name)).
		WithFix("Use one of: %s. For any other, add --print and paste the entry yourself, or name its file with --config.", strings.Join(Names(), ", "))
}

// Entry is how a client starts an MCP server. It never holds a key.
type Entry struct {
	Type    string            `json:"type,omitempty" toml:"-"`
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env,omitempty,inline"`
}

// Entry is the client's entry for this installation.
func (c Client) Entry(home paths.Home) Entry { return c.EntryAs(home, c.Name) }

// EntryAs is Entry for a client that acts as this connection.
func (c Client) EntryAs(home paths.Home, connection string) Entry {
	entry := Entry{Command: home.Binary(launchd.MainProgram), Args: []string{"mcp"}}
	if connection != connections.Claude {
		entry.Args = append(entry.Args, "--connection", connection)
	}
	if c.cutsAt != 0 {
		const margin = 500
		entry.Env = map[string]string{"KAIROS_MAX_RESULT_CHARS": strconv.Itoa(c.cutsAt - margin)}
	}
	if c.typed {
		entry.Type = "stdio"
	}
	return entry
}

// Starts reports whether the entry runs this installation.
func (e *Entry) Starts(home paths.Home) bool {
	return e != nil && (e.Command == home.Binary(launchd.MainProgram) || e.Command == home.Link()) && len(e.Args) > 0 && e.Args[0] == "mcp"
}

// NamedConnection is the connection that the entry's arguments name, or empty.
func (e *Entry) NamedConnection() string {
	if e == nil {
		return ""
	}
	for i, arg := range e.Args {
		if name, joined := strings.CutPrefix(arg, "--connection="); joined {
			return strings.ToLower(name)
		}
		if arg == "--connection" && i+1 < len(e.Args) {
			return strings.ToLower(e.Args[i+1])
		}
	}
	return ""
}

// Connection is the one that the entry acts as.
func (e *Entry) Connection() string { return cmp.Or(e.NamedConnection(), connections.Claude) }

// format edits one kind of file. set keeps the other keys of an earlier entry, and removes it for nil.
type format interface {
	get(text []byte) (*Entry, error)
	set(text []byte, entry *Entry) ([]byte, error)
}

func (c Client) format() format {
	if c.Name == "codex" || strings.HasSuffix(c.File, ".toml") {
		return tomlFormat{}
	}
	return jsonFormat{c.servers, c.relaxed}
}

// Snippet is a whole configuration that holds only this entry.
func (c Client) Snippet(entry Entry) ([]byte, error) { return c.format().set(nil, &entry) }

// Config is a client's file as it was read.
type Config struct {
	Client Client
	Path   string
	// Entry is nil when there is none.
	Entry *Entry

	home paths.Home
	text []byte
}

var byteOrderMark = []byte("\ufeff")

// Read reads the client's file, which need not exist. An invalid one is an error that names the line.
func (c Client) Read(home paths.Home) (file *Config, err error) {
	file = &Config{Client: c, Path: c.Path(home), home: home}
	file.text, err = os.ReadFile(file.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, file.invalid(err)
	}
	file.Entry, err = c.format().get(bytes.TrimPrefix(file.text, byteOrderMark))
	if err != nil {
		return nil, file.invalid(err)
	}
	return file, nil
}

func (c *Config) invalid(cause error) error {
	return fault.New(fault.InvalidInput, "The configuration of %s, %s, is left alone: %v.", c.Client.Title, c.Path, cause).
		WithFix("Correct that, saving the file as UTF-8 with straight quotation marks, and run the command again.")
}

// Write sets the entry, or removes it for nil, after keeping a copy of the file.
func (c *Config) Write(entry *Entry) (backup string, err error) {
	body, marked := bytes.CutPrefix(c.text, byteOrderMark)
	edited, err := c.Client.format().set(body, entry)
	if err != nil {
		return "", c.invalid(err)
	}
	if marked {
		edited = slices.Concat(byteOrderMark, edited)
	}
	if now, _ := os.ReadFile(c.Path); !bytes.Equal(now, c.text) {
		return "", fault.New(fault.Conflict, "%s changed meanwhile, and is left alone.", c.Path).WithFix("Quit %s and run the command again.", c.Client.Title)
	}
	if c.text != nil {
		if backup, err = c.keepCopy(); err != nil {
			return "", err
		}
	}
	// A link into someone's dotfiles stays a link.
	target := files.Target(c.Path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return backup, err
	}
	return backup, renameio.WriteFile(target, edited, 0o600, renameio.WithExistingPermissions())
}
