package mcpserver

import "testing"

func TestProgressRisesAndHasTheStepsTotal(t *testing.T) {
	var counter progressCounter
	last := 0.0
	for _, want := range []struct {
		text         string
		steps, total int
	}{{"Waiting for the user.", 0, 0}, {"Step 1 of 3", 0, 3}, {"Step 3 of 3", 2, 3}, {"Reading a mailbox.", 2, 3}, {"Step 3 of 3", 2, 3}} {
		done, total := counter.next(want.text)
		if done <= last || int(done) != want.steps || int(total) != want.total {
			t.Errorf("%q gives %v of %v after %v", want.text, done, total, last)
		}
		last = done
	}
}
