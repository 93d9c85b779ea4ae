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
	edited := asUTF8(existing)
	before, _, problem := parse(edited)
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
		{"background", s.Background == nil || s.InBackground() == before.InBackground()},
		{"index", s.Index == "" || s.Index == before.Index},
		{"max_result_chars", s.MaxResultChars == before.MaxResultChars},
	} {
		if setting.same {
			continue
		}
		start, end := assignment(fresh, setting.key)
		wanted := fresh[start:end]
		if start, end = assignment(edited, setting.key); end > 0 {
			edited = slices.Concat(edited[:start], wanted, edited[end:])
		} else {
			edited = slices.Concat(edited, []byte("\n"), wanted, []byte("\n"))
		}
	}
	if bytes.Equal(edited, asUTF8(existing)) {
		return existing, nil
	}
	return edited, nil
}
