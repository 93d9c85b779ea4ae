package dates

import (
	"strings"
	"testing"

	"kairos/shared/fault"
)

// It is Tuesday, 9 March 2027, 13:00 in Berlin.
func TestDatesAsPeopleSayThem(t *testing.T) {
	for text, want := range map[string]string{
		"9 March 2027": "Tue 2027-03-09", "March 12th, 2027 at 3 p.m.": "Fri 2027-03-12 15:00", "Mar 12": "Fri 2027-03-12", "Fri 12 Mar 18:00": "Fri 2027-03-12 18:00",
		"the 1st of December": "Wed 2027-12-01", "20 December": "Sun 2026-12-20", "25/03/2027": "Thu 2027-03-25", "03/25/2027": "Thu 2027-03-25", "25.3.2027 9:30": "Thu 2027-03-25 09:30",
		"Friday": "Fri 2027-03-12", "on monday at 9am": "Mon 2027-03-15 09:00", "Tuesday": "Tue 2027-03-09", "last Tuesday": "Tue 2027-03-02", "Friday next week": "Fri 2027-03-19",
		"9am tomorrow": "Wed 2027-03-10 09:00", "tomorrow at noon": "Wed 2027-03-10 12:00", "now": "Tue 2027-03-09 13:00", "in 2 hours": "Tue 2027-03-09 15:00",
		"in 1h30": "Tue 2027-03-09 14:30", "in half an hour": "Tue 2027-03-09 13:30", "20 minutes ago": "Tue 2027-03-09 12:40", "in 3 days at 8:00": "Fri 2027-03-12 08:00",
		"in a month": "Fri 2027-04-09", "tonight at 9pm": "Tue 2027-03-09 21:00", "tonight at 9": "Tue 2027-03-09 21:00", "tonight": "Tue 2027-03-09 19:00",
		"9pm tonight": "Tue 2027-03-09 21:00", "tomorrow morning at 8:30": "Wed 2027-03-10 08:30", "Friday afternoon at 3": "Fri 2027-03-12 15:00",
		"the 20th": "Sat 2027-03-20", "on the 3rd at 10:00": "Sat 2027-04-03 10:00", "Saturday the 20th": "Sat 2027-03-20", "2 weeks from today": "Tue 2027-03-23",
		"tomorrow morning": "Wed 2027-03-10 09:00", "Friday afternoon": "Fri 2027-03-12 15:00", "end of the month": "Wed 2027-03-31", "the 1st of next month": "Thu 2027-04-01",
		"ten days from now": "Fri 2027-03-19", "in twelve hours": "Wed 2027-03-10 01:00", "tonight 9.30pm": "Tue 2027-03-09 21:30", "9.30 am tomorrow": "Wed 2027-03-10 09:30",
		"two weeks from Friday 10:00": "Fri 2027-03-26 10:00", "a week from tomorrow": "Wed 2027-03-17", "today 03:00": "Tue 2027-03-09 03:00", "tomorrow 3:00": "Wed 2027-03-10 03:00",
		"tomorrow at 3pm EST": "Wed 2027-03-10 21:00", "9 July 3 p.m. Eastern time": "Fri 2027-07-09 21:00", "noon PT Friday": "Fri 2027-03-12 21:00", "Friday 15:00 (Asia/Tokyo)": "Fri 2027-03-12 07:00",
		"tonight at midnight": "Wed 2027-03-10 00:00", "midnight tonight": "Wed 2027-03-10 00:00", "noon tomorrow": "Wed 2027-03-10 12:00",
		"Friday EOD": "Fri 2027-03-12", "by end of day tomorrow": "Wed 2027-03-10", "EOD": "Tue 2027-03-09", "Friday by 5pm": "Fri 2027-03-12 17:00", "in 4 business days": "Mon 2027-03-15",
		"end of April": "Fri 2027-04-30", "end of month": "Wed 2027-03-31", "end of the quarter": "Wed 2027-03-31", "start of next quarter": "Thu 2027-04-01", "end of the year": "Fri 2027-12-31",
		"first Tuesday of April 7pm": "Tue 2027-04-06 19:00", "the last Friday of the month": "Fri 2027-03-26", "3rd Monday in May": "Mon 2027-05-17", "first of May": "Sat 2027-05-01",
		"Friday 4pm London time": "Fri 2027-03-12 17:00", "9am New York time tomorrow": "Wed 2027-03-10 15:00", "in an hour and a half": "Tue 2027-03-09 14:30",
		"2027-03-10 09:00-10:00": "Wed 2027-03-10 20:00", "tomorrow 15:00-05:00": "Wed 2027-03-10 21:00",
	} {
		t.Run(text, func(t *testing.T) {
			if moment, err := ParseExact("due", text, nowIn("Europe/Berlin")); err != nil || moment.String() != want {
				t.Errorf("it gives %s, %v; want %s", moment, err, want)
			}
		})
	}
}

func TestWhatHasMoreThanOneMeaningIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"next Friday": "Fri 2027-03-12 or Fri 2027-03-19", "next friday 10:00": "Fri 2027-03-12 or Fri 2027-03-19", "04/03/2027": "Thu 2027-03-04 or Sat 2027-04-03",
		"today at 3:30": "Tue 2027-03-09 03:30 or Tue 2027-03-09 15:30", "tonight at 1": "not a date", "the 32nd": "not a date", "the 31st of next month": "not a date",
		"next week": "more than one day", "10:00": "lacks its day", "31 April 2027": "not a day", "Feb 30": "not a day", "tomorrow 9": "time of day", "in 2": "not a date", "25/03/27": "not a date",
		"next month": "from Thu 2027-04-01 to Fri 2027-04-30", "next weekend": "Sat 2027-03-13 or Sat 2027-03-20", "end of the week": "Fri 2027-03-12 or Sun 2027-03-14",
		"Friday at midnight": "Fri 2027-03-12 00:00 or Fri 2027-03-12 23:59", "tomorrow 3pm CST": "more than one", "Friday 09:00-10:00": "two times", "7d": "not a date",
		"+1h": "not a date", "midnight": "lacks its day", "Friday 4pm Boston time": "zone that is unknown", "Monday and Friday": "not a date",
	} {
		t.Run(text, func(t *testing.T) {
			if moment, err := ParseExact("due", text, nowIn("Europe/Berlin")); err == nil || !strings.Contains(err.Error()+fault.From(err).Fix, want) {
				t.Errorf("it gives %s, %v; want %s", moment, err, want)
			}
		})
	}
}

func TestRangesAsPeopleSayThem(t *testing.T) {
	now := nowIn("Europe/Berlin")
	for _, c := range []struct{ since, until, want string }{
		{"last week", "last week", "Mon 2027-03-01 to Sun 2027-03-07"},
		{"last 7 days", "last 7 days", "Tue 2027-03-02 to Tue 2027-03-09"},
		{"past month", "the next two weeks", "Tue 2027-02-09 to Tue 2027-03-23"},
		{"this morning", "this afternoon", "Tue 2027-03-09 to Tue 2027-03-09"},
		{"Friday", "now", "Fri 2027-03-05 to Tue 2027-03-09 13:00"},
		{"Monday", "Friday", "Mon 2027-03-08 to Fri 2027-03-12"},
		{"June", "December", "Mon 2026-06-01 to Thu 2026-12-31"},
		{"7d", "7d", "Tue 2027-03-02 to "},
		{"24h", "midnight", "Mon 2027-03-08 13:00 to Tue 2027-03-09"},
		{"the last hour", "next 2 hours", "Tue 2027-03-09 12:00 to Tue 2027-03-09 15:00"},
		{"midnight", "end of the week", "Tue 2027-03-09 to Sun 2027-03-14"},
		{"3mo", "before March", "Wed 2026-12-09 to Sun 2027-02-28"},
		{"last weekend", "last weekend", "Sat 2027-03-06 to Sun 2027-03-07"},
		{"2026-W53", "2027-W02", "Mon 2026-12-28 to Sun 2027-01-17"},
		{"-1h", "+2d", "Tue 2027-03-09 12:00 to Thu 2027-03-11"},
		{"Q3", "last quarter", "Wed 2026-07-01 to Thu 2026-12-31"},
		{"week of March 3", "week of March 3", "Mon 2027-03-01 to Sun 2027-03-07"},
		{"2026", "last month", "Thu 2026-01-01 to Sun 2027-02-28"},
	} {
		t.Run(c.since+" to "+c.until, func(t *testing.T) {
			span, err := ParseRange(c.since, c.until, now)
			if shown := span.Shown(); err != nil || shown.Since+" to "+shown.Until != c.want {
				t.Errorf("it gives %v, %v; want %s", shown, err, c.want)
			}
		})
	}
	for date, want := range map[string]int{"next week": 7, "March": 31, "the weekend": 2, "rest of the week": 6, "Friday": 1, "now": 1, "today 00:00": 1,
		"the week ahead": 8, "March 11-15": 5, "11–15 March 2027": 5, "Friday to Monday": 4, "2027-04-01..2027-04-10": 10, "Q2": 91, "today and tomorrow": 2, "later this week": 6, "next 24 hours": 2} {
		t.Run("the days of "+date, func(t *testing.T) {
			if days, err := ParseDays(date, "", now); err != nil || DaysBetween(days.Since, days.Until) != want {
				t.Errorf("they are %v, %v", days, err)
			}
		})
	}
}

func TestALengthThatIsUnclearIsRefused(t *testing.T) {
	for name, c := range map[string][2]string{"minutes or months": {"3m", ""}, "up to now or up to then": {"", "30d"}} {
		t.Run(name, func(t *testing.T) {
			if span, err := ParseRange(c[0], c[1], nowIn("Europe/Berlin")); !fault.Is(err, fault.InvalidInput) {
				t.Errorf("it gives %v, %v", span.Shown(), err)
			}
		})
	}
}

func TestABareTimeOfANewItem(t *testing.T) {
	for text, want := range map[string]string{
		"5pm": "Tue 2027-03-09 17:00", "at 13:00": "Tue 2027-03-09 13:00", "9am EST": "Tue 2027-03-09 15:00", "midnight": "Wed 2027-03-10 00:00",
		"9am": "use Wed 2027-03-10 09:00 or Tue 2027-03-09 09:00", "5:00": "use Tue 2027-03-09 05:00 or Tue 2027-03-09 17:00", "yesterday 9am": "Mon 2027-03-08 09:00",
	} {
		t.Run(text, func(t *testing.T) {
			at, err := ParseExactFirst("due", text, nowIn("Europe/Berlin"))
			if err == nil && at.String() != want || err != nil && !strings.Contains(fault.From(err).Fix, ", or "+want) {
				t.Errorf("it gives %s, %v; want %s", at, err, want)
			}
		})
	}
}

func TestTwoTimesInOneText(t *testing.T) {
	for text, want := range map[string]string{
		"Thursday 2-4pm": "thursday 2pm|4pm", "Friday from 11 to 1pm": "friday 11am|1pm", "9:30am – 10am tomorrow": "9:30am tomorrow|10am", "March 12 09:00-10:00": "march 12 09:00|10:00",
		"2027-03-12 14:00-16:00": "2027-03-12 14:00|16:00", "Friday 2-4pm EST": "friday 2pm est|4pm", "Friday 22:00 to 01:00": "friday 22:00|01:00",
		"March 11-15": "", "2027-03-12": "", "2027-03-12 10:00": "", "12-03-2027 3pm": "", "25-03 10:00": "", "2027-03-12T09:00-10:00": "", "2027-11-07 01:30-04:00": "",
	} {
		t.Run(text, func(t *testing.T) {
			if start, end, ok := CutTimes(text); ok != (want != "") || (ok && start+"|"+end != want) {
				t.Errorf("it gives %q and %q", start, end)
			}
		})
	}
}

func TestZonesAsPeopleSayThem(t *testing.T) {
	for name, want := range map[string]string{
		"EST": "America/New_York", "pst": "America/Los_Angeles", "europe/berlin": "Europe/Berlin", "AMERICA/NEW YORK": "America/New_York", "utc": "UTC", "london": "Europe/London",
		"MST": "", "CST": "", "IST": "", "Local": "",
	} {
		t.Run(name, func(t *testing.T) {
			there, err := InZone(nowIn("Asia/Tokyo"), name)
			if (err != nil) != (want == "") || (err == nil && there.Location().String() != want) {
				t.Errorf("it gives %s, %v", there.Location(), err)
			}
		})
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]Duration{
		"90": {0, 90}, "45m": {0, 45}, "1h30": {0, 90}, "1:30": {0, 90}, "1.5 hours": {0, 90}, "Two hours": {0, 120}, "half an hour": {0, 30},
		"3 days": {3, 0}, "a week": {7, 0}, "soon": {}, "0": {}, "1 month": {},
	} {
		t.Run(text, func(t *testing.T) {
			if got, err := ParseDuration("duration", text); got != want || (err != nil) != (want == Duration{}) {
				t.Errorf("it gives %v, %v", got, err)
			}
		})
	}
}
