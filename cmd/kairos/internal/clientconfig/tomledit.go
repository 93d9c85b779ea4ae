package clientconfig

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// editTOML changes how an existing entry is started, and keeps its other keys, tables and comments.
func editTOML(text []byte, entry Entry) ([]byte, error) {
	start, err := toml.Marshal(Entry{Command: entry.Command, Args: entry.Args})
	if err != nil {
		return nil, err
	}
	start = bytes.TrimSpace(start)
	if bytes.Contains(text, []byte("\r\n")) {
		start = bytes.ReplaceAll(start, []byte("\n"), []byte("\r\n"))
	}
	edited := text
	for i, found := range slices.Backward(startAssignments(text)) {
		var with []byte
		if i == 0 {
			with = start
		}
		before, after := edited[:found.Offset], edited[found.Offset+found.Length:]
		if i > 0 && bytes.HasSuffix(before, []byte("\n")) {
			after = bytes.TrimPrefix(bytes.TrimPrefix(after, []byte("\r")), []byte("\n"))
		}
		edited = slices.Concat(before, with, after)
	}
	now, err := tomlFormat{}.get(edited)
	isSet := err == nil && now != nil && now.Command == entry.Command && slices.Equal(now.Args, entry.Args)
	if !isSet || !reflect.DeepEqual(withoutOurStart(text), withoutOurStart(edited)) {
		return nil, errNotInTables
	}
	return edited, nil
}

// isStartKey is true of the keys that say how a server is reached.
func isStartKey(key string) bool { return key == "command" || key == "args" || key == "url" }

// startAssignments finds those keys in the table [mcp_servers.kairos].
func startAssignments(text []byte) (found []unstable.Range) {
	var parser unstable.Parser
	table := ""
	for parser.Reset(text); parser.NextExpression(); {
		node := parser.Expression()
		var parts []string
		for key := node.Key(); key.Next(); {
			parts = append(parts, string(key.Node().Data))
		}
		name := strings.Join(parts, ".")
		if node.Kind != unstable.KeyValue {
			table = name
		} else if table == "mcp_servers."+entryName && isStartKey(name) {
			found = append(found, node.Raw)
		}
	}
	return found
}

func withoutOurStart(text []byte) map[string]any {
	content := map[string]any{}
	_ = toml.Unmarshal(text, &content)
	servers, _ := content["mcp_servers"].(map[string]any)
	ours, _ := servers[entryName].(map[string]any)
	maps.DeleteFunc(ours, func(key string, _ any) bool { return isStartKey(key) })
	return content
}
