package clientconfig

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"kairos/shared/text/lazy"
)

// tomlFormat edits Codex's file by lines, since no TOML library keeps comments.
type tomlFormat struct{}

func (tomlFormat) get(text []byte) (*Entry, error) {
	var file struct {
		Servers struct {
			Kairos *Entry `toml:"kairos"`
		} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal(text, &file)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("line %d is not valid TOML (%w)", line, syntax)
	}
	return file.Servers.Kairos, err
}

var (
	anyTable = lazy.Regexp(`^\s*\[+[^\[\],]*\]+\s*(#.*)?\s*$`)
	ourTable = lazy.Regexp(`^\s*\[\s*mcp_servers\s*\.\s*["']?kairos["']?\s*[.\]]`)
)

var errNotInTables = errors.New("its servers are not written as [mcp_servers.NAME] tables, so use --print and paste the entry")

func (tomlFormat) set(text []byte, entry *Entry) ([]byte, error) {
	if earlier, _ := (tomlFormat{}).get(text); earlier != nil && entry != nil {
		return editTOML(text, *entry)
	}
	var edited []byte
	ours := false
	for line := range bytes.Lines(text) {
		if anyTable().Match(line) {
			ours = ourTable().Match(line)
		}
		if !ours || bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			edited = append(edited, line...)
		}
	}
	if entry != nil {
		body, err := toml.Marshal(entry)
		if err != nil {
			return nil, err
		}
		edited = bytes.TrimRight(edited, "\n")
		if len(edited) > 0 {
			edited = append(edited, "\n\n"...)
		}
		edited = append(append(edited, "[mcp_servers.kairos]\n"...), body...)
	}
	now, err := tomlFormat{}.get(edited)
	if err != nil || (now == nil) != (entry == nil) || !reflect.DeepEqual(withoutOurEntry(text), withoutOurEntry(edited)) {
		return nil, errNotInTables
	}
	return edited, nil
}

// withoutOurEntry is the file's other content.
func withoutOurEntry(text []byte) map[string]any {
	content := map[string]any{}
	_ = toml.Unmarshal(text, &content)
	servers, _ := content["mcp_servers"].(map[string]any)
	delete(servers, entryName)
	if len(servers) == 0 {
		delete(content, "mcp_servers")
	}
	return content
}
