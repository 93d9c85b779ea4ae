package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestRenderChangesOnlyTheValue(t *testing.T) {
	for before, want := range map[string]string{
		"version = 2\nwrite = [\n 'mail', # was ['notes']\n] # why\n":        "version = 2\nwrite = ['calendar'] # why\n",
		"\ufeff# mine\r\nversion = 2\r\n'write'=[]\r\n":                      "# mine\r\nversion = 2\r\nwrite = ['calendar']\r\n",
		"\ufeff# as wanted\nversion = 2\nwrite = [\"Calendar\"]":             "\ufeff# as wanted\nversion = 2\nwrite = [\"Calendar\"]",
		"version = 2\nnotes_trash_names = [\"\"\"\nwrite = []\"\"\"] # last": "version = 2\nnotes_trash_names = [\"\"\"\nwrite = []\"\"\"] # last\nwrite = ['calendar']\n",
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
		`version = 2`:               "already",
	} {
		if _, line, problem := parse([]byte("version = 2\r\n\r\n" + text + "\r\n")); line != 3 || !strings.Contains(problem, want) {
			t.Errorf("%s: line %d: %s", text, line, problem)
		}
	}
}

func TestFormat1MovesToFormat2WithoutAnyNewRight(t *testing.T) {
	const four = "['calendar', 'reminders', 'notes', 'mail']"
	for before, want := range map[string]string{
		"version = 1 # mine\nwrite = ['All'] # why\n":    "version = 2 # mine\nwrite = " + four + " # why\n",
		"write = ['all, music']\nversion = 1":            "write = ['calendar', 'reminders', 'notes', 'mail', 'music']\nversion = 2",
		"version = 1\nwrite = [\"mail\"]\nviews = false": "version = 2\nwrite = [\"mail\"]\nviews = false",
		"version = 2\nwrite = ['all']":                   "version = 2\nwrite = ['all']",
	} {
		settings, _, problem := parse([]byte(before))
		if got, err := settings.Render([]byte(before)); string(got) != want || err != nil || problem != "" {
			t.Errorf("%q became %q, not %q (%v%s)", before, got, want, err, problem)
		}
	}
}

func TestANewFileReadsBackAsItsSettings(t *testing.T) {
	chosen := Default()
	chosen.Write = []string{"notes"}
	chosen.Background = false
	chosen.Index = IndexDisk
	for _, settings := range []Settings{Default(), chosen} {
		file, err := settings.Render(nil)
		if got, _, problem := parse(file); !reflect.DeepEqual(got, settings) || err != nil || problem != "" {
			t.Errorf("%+v reads back as %+v (%v%s) from\n%s", settings, got, err, problem, file)
		}
	}
}
