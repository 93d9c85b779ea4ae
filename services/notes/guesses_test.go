package notes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestAThousandGuessesAreCutToTheRation(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	if err := os.MkdirAll(filepath.Dir(ledgerPath()), 0o700); err != nil {
		t.Fatal(err)
	}
	var g guesses
	looks := 0
	miss := func() (bool, error) {
		looks++
		return false, nil
	}
	for i := range 1000 {
		if err := g.try("work", fmt.Sprint("Safe code ", i), miss); errors.Is(err, errNoMoreGuesses) != (i >= guessesPerDay) {
			t.Fatalf("guess %d: %v", i, err)
		}
	}
	if looks != guessesPerDay {
		t.Errorf("hidden titles were looked at %d times", looks)
	}
	if err := errors.Join(g.try("work", "safe code 0", miss), g.try("other", "Safe code 999", miss)); err != nil {
		t.Errorf("a title that has passed, or another connection's: %v", err)
	}
}
