package dialog

import (
	"fmt"
	"slices"
	"testing"

	"kairos/shared/api/result"
)

func TestADialogOfALongPlanListsOnlyWhatIsWritten(t *testing.T) {
	change := Change{Connection: "claude"}
	for i := range 30 {
		change.Preview.Steps = append(change.Preview.Steps, result.StepPreview{Step: i + 1, App: "music", Preview: "Pause Music"})
	}
	change.Preview.Steps = append(change.Preview.Steps, result.StepPreview{Preview: result.NothingToDo})
	pages := change.pages()
	want := "The connection “claude” wants to make these 30 changes:\n"
	for i := range 30 {
		want += fmt.Sprintf("\n%d. Music: Pause Music", i+1)
	}
	if !slices.Equal(pages, []string{want}) {
		t.Errorf("got\n%s\nwant\n%s", pages, want)
	}
}
