package config

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// Render returns the file for these settings. Given an existing file, it changes only the
// values that the installer sets, so that people's own comments and layout stay.
func (s Settings) Render(existing []byte) ([]byte, error) {
	fresh, err := toml.Marshal(s)
	if err != nil {
		return nil, err
	}
	fresh = bytes.ReplaceAll(fresh, []byte("\n#"), []byte("\n\n#"))
	before, _, problem := parse(existing)
	if problem != "" {
		return fresh, nil
	}
	for _, setting := range []struct {
		key  string
		same bool
	}{
		{"apps", slices.Equal(s.Apps, before.Apps)},
		{"write", slices.Equal(s.Write, before.Write)},
		{"confirm", s.Confirm == before.Confirm},
		{"music_log", s.MusicLog == before.MusicLog},
		{"max_result_chars", s.MaxResultChars == before.MaxResultChars},
	} {
		pattern := assignment(setting.key)
		switch {
		case setting.same:
		case pattern.Match(existing):
			existing = pattern.ReplaceAllLiteral(existing, pattern.Find(fresh))
		default:
			existing = slices.Concat(existing, []byte("\n"), pattern.Find(fresh), []byte("\n"))
		}
	}
	return existing, nil
}
