package front

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestADialogOfALongPlanListsOnlyWhatIsWritten(t *testing.T) {
	var write step
	write.App = "music"
	write.Plan.Summary = "Pause Music"
	doneAlready := step{ReadyResult: json.RawMessage(`{}`)}
	text := dialogText("claude", proposal{steps: append(slices.Repeat([]step{write}, 30), doneAlready)}, nil)
	want := "The connection “claude” wants to make these 30 changes:\n" + strings.Repeat("\n• Music: Pause Music", 30)
	if text != want {
		t.Errorf("got\n%s\nwant\n%s", text, want)
	}
}
