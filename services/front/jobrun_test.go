package front

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
)

func TestTheEndsOfPartsAddUp(t *testing.T) {
	ignored := fault.New(fault.NotApplied, "None was changed.")
	for name, row := range map[string]struct {
		ends []error
		want string
	}{
		"all are made":                     {[]error{nil, nil, nil}, "done 3 []"},
		"an ignored part stops no other":   {[]error{ignored, nil, ignored}, "done 1 [a c]"},
		"all are ignored":                  {[]error{ignored, ignored, ignored}, "failed 0 [a b c]"},
		"a conflict names the rest":        {[]error{nil, fault.New(fault.Conflict, "It moved.")}, "failed 1 [b c]"},
		"an interruption makes it unknown": {[]error{nil, nil, unknownOutcome("c-1", "It died.")}, "unknown 2 [c]"},
	} {
		t.Run(name, func(t *testing.T) {
			divided := task{Step: step{Step: change.Step{Plan: change.Plan{Units: []string{"a", "b", "c"}}}}}
			for _, err := range row.ends {
				divided.Running = &part{Units: 1}
				divided.endPart(rawjson.Of(result.Tally{Succeeded: 1}), stepFailed, err)
			}
			var tally result.Tally
			_ = json.Unmarshal(divided.Result, &tally)
			var failed []string
			for _, failure := range tally.Failed {
				failed = append(failed, failure.ID)
			}
			if got := fmt.Sprintf("%s %d %v", divided.Status, tally.Succeeded, failed); got != row.want || divided.failures() != len(failed) {
				t.Errorf("got %s with %d failures, want %s", got, divided.failures(), row.want)
			}
		})
	}
}

func TestNoShorteningLosesAStepOrAFailure(t *testing.T) {
	filed := result.MailFiled{Messages: make([]result.Message, 20), Tally: result.Tally{Succeeded: 20}}
	filed.Fail(make([]result.MessageFailure, 30)...)
	var whole result.Applied
	for range 50 {
		whole.Steps = append(whole.Steps, result.StepOutcome{Tool: "mail_move", Status: stepDone, Result: rawjson.Of(filed)})
	}
	for _, limit := range []int{60_000, 5000} {
		short := string(shortenToFit(rawjson.Of(whole), limit))
		if strings.Count(short, `"reason"`) != 50*30 || strings.Count(short, `"succeeded":20,"failed_count":30`) != 50 {
			t.Errorf("within %d: %.500s", limit, short)
		}
	}
}
