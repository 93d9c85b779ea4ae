package mcpserver

import (
	"testing"

	"kairos/shared/api/wire"
)

func TestProgressRisesAndHasTheStepsTotal(t *testing.T) {
	var counter progressCounter
	last := 0.0
	for _, want := range []struct {
		report       wire.Report
		steps, total int
	}{
		{wire.Report{Text: "Waiting for the user."}, 0, 0}, {wire.Report{Step: 1, Steps: 3}, 0, 3}, {wire.Report{Step: 3, Steps: 3}, 2, 3},
		{wire.Report{Text: "Reading a mailbox."}, 2, 3}, {wire.Report{Step: 3, Steps: 3}, 2, 3},
	} {
		done, total := counter.next(want.report)
		if done <= last || int(done) != want.steps || int(total) != want.total {
			t.Errorf("%+v gives %v of %v after %v", want.report, done, total, last)
		}
		last = done
	}
}
