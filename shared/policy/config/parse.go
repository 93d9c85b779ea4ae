package config

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kairos/shared/policy/access"
)

func asUTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what is invalid
	return text
}

func parse(data []byte) (settings Settings, line int, problem string) {
	settings = Default()
	settings.Version = 0
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&settings)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ = unknown.Errors[0].Position()
		return settings, line, "there is no setting called " + strings.Join(unknown.Errors[0].Key(), ".")
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = syntax.Position()
		return settings, line, describe(syntax, data, line)
	}
	if err != nil {
		return settings, 1, strings.TrimPrefix(err.Error(), "toml: ")
	}
	if settings.Version == 1 {
		settings.toFormat2()
	}
	key, problem := settings.check()
	if problem != "" {
		return settings, lineOf(data, key), key + " " + problem
	}
	return settings, 0, ""
}

// describe says how a setting is written, where the library would speak of Go's types.
func describe(syntax error, data []byte, line int) string {
	if lines := strings.Split(string(data), "\n"); line <= len(lines) {
		text := lines[line-1]
		switch code, _, _ := strings.Cut(text, "#"); {
		case strings.ContainsAny(code, "“”‘’„"):
			return `it has typographic quotation marks, where TOML needs straight ones (")`
		case strings.Contains(code, "\u00a0"):
			return "it has a no-break space, which Option-Space types, where TOML needs an ordinary one"
		}
		key, _, _ := strings.Cut(text, "=")
		key = strings.TrimSpace(key)
		// A line that is right by itself is a repeat, or follows one that is not closed.
		if demand(key) != "" && toml.Unmarshal([]byte(strings.TrimSpace(text)), &Settings{}) != nil {
			return key + " " + demand(key)
		}
	}
	return strings.TrimPrefix(syntax.Error(), "toml: ")
}

// demand is empty for what is no setting.
func demand(key string) string {
	switch key {
	case "version":
		return "must be 2, without quotation marks"
	case "apps", "write":
		return `must be a list such as ["calendar", "notes"]`
	case "notes_trash_names":
		return `must be a list such as ["Bin"]`
	case "confirm":
		return `must be "on", "off" or "dialog", in quotation marks`
	case "ask_for_rights", "music_log", "background", "views":
		return "must be true or false, without quotation marks"
	case "index":
		return `must be "memory" or "disk", in quotation marks`
	case "max_result_chars":
		return "must be a plain number from 5000 to 100000"
	case "files":
		return "must be a path in quotation marks that starts with / or ~/"
	}
	return ""
}

// check tidies the values and names the first key that is wrong.
func (s *Settings) check() (key, problem string) {
	var appsErr, writeErr error
	s.Apps, appsErr = ParseApps(strings.Join(s.Apps, ","), access.Apps)
	s.Write, writeErr = ParseApps(strings.Join(s.Write, ","), access.WritableApps)
	s.Confirm = Confirm(strings.ToLower(strings.TrimSpace(string(s.Confirm))))
	s.Index = cmp.Or(Index(strings.ToLower(strings.TrimSpace(string(s.Index)))), IndexMemory)
	switch {
	case s.Version < 1:
		return "version", "is missing, or not 2; the file must have the line version = 2"
	case appsErr != nil:
		return "apps", appsErr.Error()
	case writeErr != nil:
		return "write", writeErr.Error()
	case !s.Confirm.Valid():
		key = "confirm"
	case s.Index != IndexMemory && s.Index != IndexDisk:
		key = "index"
	case s.MaxResultChars < LeastResultChars || s.MaxResultChars > MostResultChars:
		key = "max_result_chars"
	case !filepath.IsAbs(s.Files) && !strings.HasPrefix(s.Files, "~/"):
		key = "files"
	}
	return key, demand(key)
}

// assignment finds `key = value` in a file. Both offsets are 0 if it is not there.
func assignment(data []byte, key string) (start, end int) {
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			// The decoder ignores case, and takes the last spelling.
			if name := node.Key(); name.Next() && strings.EqualFold(string(name.Node().Data), key) {
				start = int(node.Raw.Offset)
				end = int(node.Raw.Offset + node.Raw.Length)
			}
		}
	}
	return start, end
}

func lineOf(data []byte, key string) int {
	start, _ := assignment(data, key)
	return 1 + bytes.Count(data[:start], []byte("\n"))
}
