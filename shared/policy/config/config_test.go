package config

import (
	"strings"
	"testing"
)

func TestRenderChangesOnlyTheValue(t *testing.T) {
	for before, want := range map[string]string{
		"version = 1\nwrite = [\n 'mail', # was ['notes']\n] # why\n":        "version = 1\nwrite = ['calendar'] # why\n",
		"\ufeff# mine\r\nversion = 1\r\n'write'=[]\r\n":                      "# mine\r\nversion = 1\r\nwrite = ['calendar']\r\n",
		"\ufeff# as wanted\nversion = 1\nwrite = [\"Calendar\"]":             "\ufeff# as wanted\nversion = 1\nwrite = [\"Calendar\"]",
		"version = 1\nnotes_trash_names = [\"\"\"\nwrite = []\"\"\"] # last": "version = 1\nnotes_trash_names = [\"\"\"\nwrite = []\"\"\"] # last\nwrite = ['calendar']\n",
	} {
		settings, _, problem := parse(asUTF8([]byte(before)))
		settings.Write = []string{"calendar"}
		if got, err := settings.Render([]byte(before)); string(got) != want || err != nil || problem != "" {
			t.Errorf("%q became %q, not %q (%v%s)", before, got, want, err, problem)
		}
	}
}

func TestAWrongLineIsNamedWithHowToWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		`music_log = "on"`:          "true or false",
		`music_log = on # “why”`:    "true or false",
		`write = "calendar"`:        "a list such as",
		`write = ["photos"]`:        "cannot hold photos",
		`confirm = dialog`:          "in quotation marks",
		`confirm = “on”`:            "typographic",
		`max_result_chars = 20,000`: "plain number",
		`max_result_chars = 100`:    "from 5000",
		`files = "Documents"`:       "starts with /",
		"confirm\u00a0= 'on'":       "no-break space",
		`writes = []`:               "no setting called writes",
		`version = 1`:               "already",
	} {
		if _, line, problem := parse([]byte("version = 1\r\n\r\n" + text + "\r\n")); line != 3 || !strings.Contains(problem, want) {
			t.Errorf("%s: line %d: %s", text, line, problem)
		}
	}
}
