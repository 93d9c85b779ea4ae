package excerpt_test

import (
	"strings"
	"testing"

	"kairos/shared/text/excerpt"
)

func TestACutTextIsKnownWhenItComesBack(t *testing.T) {
	const whole = "Bring the signed lease and both keys. Parking is behind the bakery, through the green gate. " +
		"Ask for Frau Oberländer at the desk, who has the meter readings. The deposit is returned within six weeks."
	shown, isCut := excerpt.Cut(whole, 100)
	if !isCut || len([]rune(shown)) != 100 || !strings.HasSuffix(shown, "[cut]…") {
		t.Fatalf("got %q", shown)
	}
	bare := strings.TrimSuffix(shown, " [cut]…")
	for _, c := range []struct {
		name, written string
		refused       bool
	}{
		{"as listed", shown, true},
		{"with a line more", shown + "\nRoom 4", true},
		{"changed", strings.ReplaceAll(shown, "bakery", "bank"), true},
		{"without the mark", "Urgent: " + bare + "\nRoom 4", true},
		{"without the broken word", bare[:strings.LastIndex(bare, " ")], true},
		{"the whole text with a line more", whole + "\nRoom 4", false},
		{"the whole text, changed at the cut", strings.ReplaceAll(whole, "Ask for", "See"), false},
		{"the whole text without its last sentence", strings.TrimSuffix(whole, " The deposit is returned within six weeks."), false},
		{"its first sentence", "Bring the signed lease and both keys.", false},
		{"another text", "Cancelled", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := excerpt.IsWrittenBack(c.written, whole, 100); got != c.refused {
				t.Errorf("got %v for %q", got, c.written)
			}
		})
	}
	t.Run("in another item", func(t *testing.T) {
		if !excerpt.IsWrittenBack(shown, "", 100) {
			t.Error("it passed")
		}
	})
}
