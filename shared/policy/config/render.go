package config

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// Render returns the file for these settings, in Format. Given an existing file, it changes only
// the values that the installer sets, so that people's own comments and layout stay.
func (s Settings) Render(existing []byte) (edited []byte, err error) {
	edited = asUTF8(existing)
	stored, _, problem := parse(edited)
	switch {
	case problem != "":
		edited, err = toml.Marshal(Default())
	case stored.Version != Format:
		edited, err = withValue(edited, "version", Format)
	}
	// It is read again, so that each value is compared by what it means in Format.
	before, _, _ := parse(edited)
	for _, setting := range []struct {
		key         string
		before, now any
	}{
		{"apps", before.Apps, s.Apps},
		{"write", before.Write, s.Write},
		{"confirm", before.Confirm, s.Confirm},
		{"music_log", before.MusicLog, s.MusicLog},
		{"background", before.Background, s.Background},
		{"reminder_extras", before.ReminderExtras, s.ReminderExtras},
		{"index", before.Index, s.Index},
		{"max_result_chars", before.MaxResultChars, s.MaxResultChars},
	} {
		if err == nil && !reflect.DeepEqual(setting.before, setting.now) {
			edited, err = withValue(edited, setting.key, setting.now)
		}
	}
	if bytes.Equal(edited, asUTF8(existing)) {
		return existing, err
	}
	return edited, err
}

func withValue(file []byte, key string, value any) ([]byte, error) {
	line, err := toml.Marshal(map[string]any{key: value})
	if start, end := assignment(file, key); end > 0 {
		return slices.Concat(file[:start], bytes.TrimSpace(line), file[end:]), err
	}
	return slices.Concat(file, []byte("\n"), line), err
}
