package eventkit

import (
	"slices"
	"testing"
	"time"

	"kairos/shared/fault"
)

// Whatever Kairos prints is accepted back, with the same meaning.
func FuzzRule(f *testing.F) {
	for _, seed := range []string{
		"FREQ=WEEKLY;BYDAY=TU,TH;COUNT=10", "rrule:freq=monthly;byday=2tu;until=2027-12-31", "FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=9", "daily",
		"FREQ=MONTHLY;BYDAY=MO,TU;BYSETPOS=4;INTERVAL=2", "FREQ=YEARLY;BYWEEKNO=10;BYDAY=TU;WKST=SU", "FREQ=YEARLY;BYYEARDAY=68,-1;UNTIL=20300101T080000Z",
		"every other Tuesday until June 30", "the second tuesday of every month for 3 years", "weekdays 10 times",
	} {
		f.Add(seed)
	}
	zone := Zone("Europe/Berlin", time.UTC)
	start := LocalTimeOf(time.Date(2027, 3, 9, 18, 0, 0, 0, zone))
	f.Fuzz(func(t *testing.T, text string) {
		var rules Rules
		rule, err := AsRRULE(text, start, start.In(zone))
		if err == nil {
			rules, err = ParseRule(rule, start, zone)
		}
		if err != nil {
			if !fault.Is(err, fault.InvalidInput) {
				t.Fatal(err)
			}
			return
		}
		printed := rules.Shown(start).Rule
		if again, err := ParseRule(printed, start, zone); err != nil || !rules.Same(again, start) {
			t.Fatalf("%q is printed as %q, which reads as %+v, %v", text, printed, again, err)
		}
	})
}

func FuzzAlert(f *testing.F) {
	for _, seed := range []string{"15m", "1h 30 min before", "9h after", "0", "2w, arrive", "2027-10-31 02:30+01:00", "Tue 2027-03-09, 8am"} {
		f.Add(seed)
	}
	now := time.Date(2027, 3, 9, 18, 0, 0, 0, Zone("Europe/Berlin", time.UTC))
	f.Fuzz(func(t *testing.T, text string) {
		alarms, err := ParseAlerts([]string{text}, nil, now)
		if err != nil {
			return
		}
		printed := Alerts(alarms, now.Location())
		if again, err := ParseAlerts(printed, nil, now); err != nil || !slices.Equal(printed, Alerts(again, now.Location())) {
			t.Fatalf("%q is printed as %q, which reads as %+v, %v", text, printed, again, err)
		}
	})
}
