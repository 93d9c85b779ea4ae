package dates

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"kairos/shared/fault"
)

func nowIn(zone string) time.Time {
	now, _ := InZone(time.Date(2027, 3, 9, 12, 0, 0, 0, time.UTC), zone)
	return now
}

func TestSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"2027-03-09": "Tue 2027-03-09", " Tuesday, 2027/3/9 ": "Tue 2027-03-09", "Yesterday": "Mon 2027-03-08",
		"2027-03-09T18:00:00.000Z": "Tue 2027-03-09 19:00", "2027-03-09 18:00-0500": "Wed 2027-03-10 00:00",
		"tomorrow at 12:30 am": "Wed 2027-03-10 00:30", "today\u00a06pm": "Tue 2027-03-09 18:00",
		"2027-10-31 02:30+01:00": "Sun 2027-10-31 02:30+01:00",
		"03/09/2027":             "two days", "2027-02-29": "not a day", "Wed 2027-03-09": "is a Tuesday", "2027-03-09 24:00": "time of day",
		"2027-03-09 18": "time of day", "soon": "not a date",
		"2027-03-28 02:30": "01:30+01:00 or 2027-03-28 03:30+02:00", "2027-10-31 02:30": "02:30+02:00 for the first",
	} {
		moment, err := ParseExact("start", text, nowIn("Europe/Berlin"))
		if err == nil && moment.String() != want || err != nil && !strings.Contains(err.Error()+fault.From(err).Fix, want) {
			t.Errorf("%q gives %s, %v; want %s", text, moment, err, want)
		}
	}
}

func TestADayThatLacksMidnightAndABareUntil(t *testing.T) {
	span, err := ParseRange("2027-09-05", "2027-09-05", nowIn("America/Santiago"))
	if err != nil || Time(span.Since) != "Sun 2027-09-05 01:00" || span.Until.Sub(span.Since) != 23*time.Hour || span.Shown().Until != "Sun 2027-09-05" {
		t.Errorf("the day is %v, %v", span, err)
	}
	if _, err := ParseRange("2027-03-09", "2027-03-08", nowIn("UTC")); !fault.Is(err, fault.InvalidInput) {
		t.Errorf("a range that ends before it starts gives %v", err)
	}
}

// Whatever Kairos prints is accepted back, as the same moment.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2027-03-09", "2027-04-04 01:45", "2027-10-03T02:15", "tomorrow 9am", "9999-12-31 23:59-14", "0001-01-01 00:00+14"} {
		f.Add(seed)
	}
	now := nowIn("Australia/Lord_Howe")
	f.Fuzz(func(t *testing.T, text string) {
		moment, err := Parse("date", text, now)
		// Before standard time, offsets had seconds.
		if err != nil || moment.Time.Year() < 1900 {
			return
		}
		if again, err := ParseExact("date", moment.String(), now); err != nil || !again.Time.Equal(moment.Time.Truncate(time.Minute)) {
			t.Errorf("%q prints as %s, which reads as %s, %v", text, moment, again, err)
		}
	})
}
