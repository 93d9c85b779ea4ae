package plan

import (
	"encoding/json"
	"fmt"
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
		"an interruption makes it unknown": {[]error{nil, nil, errorOf("c-1", fault.OutcomeUnknown, "It died.")}, "unknown 2 [c]"},
	} {
		t.Run(name, func(t *testing.T) {
			divided := Step{Step: change.Step{Intent: change.Intent{Units: []string{"a", "b", "c"}}}}
			for _, err := range row.ends {
				divided.Running = &Part{Units: 1}
				divided.endPart(rawjson.Of(result.Tally{Succeeded: 1}), failed, err)
			}
			var tally result.Tally
			_ = json.Unmarshal(divided.Result, &tally)
			var ids []string
			for _, failure := range tally.Failed {
				ids = append(ids, failure.ID)
			}
			if got := fmt.Sprintf("%s %d %v", divided.Status, tally.Succeeded, ids); got != row.want || divided.failures() != len(ids) {
				t.Errorf("got %s with %d failures, want %s", got, divided.failures(), row.want)
			}
		})
	}
}
