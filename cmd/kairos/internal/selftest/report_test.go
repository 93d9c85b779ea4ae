package selftest

import (
	"testing"

	"kairos/shared/worker/probe"
)

func TestALongFindingWrapsInItsColumn(t *testing.T) {
	finding := probe.Finding{App: "calendar", Check: "series", Status: probe.Failed, Milliseconds: 12, Detail: "The second occurrence came back an hour later than it was written."}
	const start = "failed  calendar      12 ms  series: The second occurrence came back an hour"
	for name, c := range map[string]struct {
		width int
		want  string
	}{
		"in 80 columns": {80, start + "\n                             later than it was written.\n"},
		"into a file":   {0, start + " later than it was written.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := Line(finding, c.width); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}
