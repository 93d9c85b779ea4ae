package install_test

import (
	"strings"
	"testing"
	"time"

	"kairos/shared/simtest"
)

func TestEachAnswerToAPromptHasItsOutcome(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Files: simtest.Files{"calendars/iCloud/Home.ics": ""}, Switches: map[string]string{"eventkit.status": "stale"}})
	const waiting = "Calendar   waiting for macOS; if it asks, choose Allow ... "
	install := func(t *testing.T, prompt string, want ...string) {
		t.Helper()
		mac.Set("permission.calendar", "unasked")
		mac.Set("prompt", prompt)
		output := mac.Kairos("install", "--yes")
		t.Log(output)
		for _, words := range want {
			if !strings.Contains(output, words) {
				t.Errorf("%q is missing", words)
			}
		}
	}
	t.Run("Allow is noticed though the process that asked never sees it", func(t *testing.T) {
		mac.Within("installing under a stale status", 20*time.Second, func() { install(t, "allow", waiting+"allowed\n", "Kairos is working.") })
	})
	t.Run("a denial is not taken for a missing prompt", func(t *testing.T) {
		install(t, "deny", waiting+"not allowed")
	})
	t.Run("the second attempt is announced", func(t *testing.T) {
		install(t, "only-when-opened", waiting+"no answer\n", "ask once more; choose Allow ... allowed\n")
	})
	t.Run("without a prompt there is a way out", func(t *testing.T) {
		install(t, "ignore", "... macOS did not ask", "not over ssh", "tccutil reset Calendar local.kairos.app\n")
	})
}
