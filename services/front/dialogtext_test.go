package front

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

func TestADialogOfALongPlanListsOnlyWhatIsWritten(t *testing.T) {
	var write step
	write.App = "music"
	write.Plan.Summary = "Pause Music"
	doneAlready := step{ReadyResult: json.RawMessage(`{}`)}
	pages := dialogPages("claude", proposal{id: "p-1", steps: append(slices.Repeat([]step{write}, 30), doneAlready)}, nil)
	want := "The connection “claude” wants to make these 30 changes:\n"
	for i := range 30 {
		want += fmt.Sprintf("\n%d. Music: Pause Music", i+1)
	}
	if !slices.Equal(pages, []string{want}) {
		t.Errorf("got\n%s\nwant\n%s", pages, want)
	}
}
