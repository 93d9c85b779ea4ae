package eventkit

import (
	"testing"
	"time"
)

// The series starts on Monday, 5 April 2027. An empty rule stands for a refusal.
func TestRepeatsAsPeopleSayThem(t *testing.T) {
	now := time.Date(2027, 3, 9, 12, 0, 0, 0, time.UTC)
	start := LocalTimeOf(time.Date(2027, 4, 5, 9, 0, 0, 0, time.UTC))
	for said, want := range map[string]string{
		"Daily":                                "FREQ=DAILY",
		"every 3 months":                       "FREQ=MONTHLY;INTERVAL=3",
		"annually":                             "FREQ=YEARLY",
		"every Monday":                         "FREQ=WEEKLY;BYDAY=MO",
		"every other Monday until June 30":     "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO;UNTIL=20270630",
		"weekdays":                             "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
		"Mondays, Wednesdays and Fridays":      "FREQ=WEEKLY;BYDAY=MO,WE,FR",
		"every two weeks on Mon/Thu, 10 times": "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH;COUNT=10",
		"weekly for 8 weeks":                   "FREQ=WEEKLY;UNTIL=20270530",
		"monthly on the 5th":                   "FREQ=MONTHLY;BYMONTHDAY=5",
		"the first Monday of each month":       "FREQ=MONTHLY;BYDAY=1MO",
		"RRULE:FREQ=WEEKLY;COUNT=2":            "FREQ=WEEKLY;COUNT=2",
		"biweekly":                             "",
		"every second Monday":                  "",
		"every Tuesday":                        "",
		"every Monday except holidays":         "",
		"every day for many times":             "",
		"every day until next Friday":          "",
		"every hour":                           "",
	} {
		t.Run(said, func(t *testing.T) {
			var rules Rules
			rrule, err := AsRRULE(said, start, now)
			if err == nil {
				rules, err = ParseRule(rrule, start, time.UTC)
			}
			if (err != nil) != (want == "") || (err == nil && rules.String(start) != want) {
				t.Errorf("it gives %s, %v; want %s", rules.String(start), err, want)
			}
		})
	}
}
