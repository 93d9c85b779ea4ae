package dates

import (
	"cmp"
	"strings"
	"time"

	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

// zoneAfterTime matches the zone in "3pm EST tomorrow" and "15:00 Europe/Berlin".
var zoneAfterTime = lazy.Regexp(`(?i)^(.*(?:\d:\d\d|\d ?[ap]\.?m\.?|noon|midnight)) \(?` +
	`([ecmp][sd]?t|[hjib]st|[cew]es?t|gmt|eastern|central|mountain|pacific|[a-z]+/[a-z_/-]+|(?:(?:new|los|san|sao|hong|buenos) )?[a-z]+ time)(?: time)?\)?((?:[ ,].*)?)$`)

// cutZone takes out the zone that is named beside a time.
func cutZone(text string) (rest, zone string) {
	if parts := zoneAfterTime().FindStringSubmatch(safetext.Line(text, 100)); parts != nil {
		return parts[1] + parts[3], strings.TrimSuffix(strings.ToLower(parts[2]), " time")
	}
	return text, ""
}

// IsBareTime reports that a text is a time of day without its day, such as 10:00 or 3pm EST.
func IsBareTime(text string) bool {
	rest, _ := cutZone(text)
	tidy := tidied(rest)
	parts := timeSpelling().FindStringSubmatch(tidy)
	return tidy == "midnight" || (parts != nil && parts[1]+parts[2] == "" && parts[4]+parts[6] != "")
}

var midnight = lazy.Regexp(`^(?:(.+?),? )??(?:at )?midnight(?:,? (.+))?$`)

// parseMidnight takes the coming one, unless it is looked for in the past. With a day, a read takes
// that whole day, and a write is refused, since the day has one at each end.
func (r dayReader) parseMidnight(dayText string, now time.Time, exact bool) (Moment, error) {
	switch {
	case dayText == "last night", dayText == "" && !exact && r.name == "since":
		return Moment{Time: DayStart(now, 0), HasTime: true}, nil
	case dayText == "" && exact:
		return Moment{}, refusal(r.name, r.text, "lacks its day")
	case dayText == "", dayText == "tonight":
		return Moment{Time: DayStart(now, 1), HasTime: true}, nil
	}
	day, err := r.day(dayText)
	start := firstMoment(day, now.Location())
	if err != nil || !exact {
		return Moment{Time: start}, err
	}
	return Moment{}, r.either("could be at either end of the day", Time(start), Day(start)+" 23:59")
}

const clockTime = `(\d\d?)(:\d\d)? ?([ap]m)?`

var timeToTime = lazy.Regexp(`^(?:(.*?),? )??(?:from |at )?` + clockTime + `( ?[-–] ?| to | until )` + clockTime + `( .+)?$`)

// CutTimes splits "Thursday 2-4pm" into a start and an end that is a bare time.
func CutTimes(text string) (start, end string, ok bool) {
	parts := timeToTime().FindStringSubmatch(strings.ToLower(safetext.Line(text, 100)))
	if parts == nil {
		return text, "", false
	}
	day, after := parts[1], parts[9]
	fromHour, fromMinute, fromHalf := parts[2], parts[3], parts[4]
	toHour, toMinute, toHalf := parts[6], parts[7], parts[8]
	// A dash also sets off the days in "March 11-15", and the offset in "2027-03-09 18:00-05:00".
	isOffset := parts[5] == "-" && toHalf == "" && len(toHour) == 2 && number(toHour) <= 12 &&
		(isoDay().MatchString(day) || fromHalf != "" || toHour+toMinute <= twoDigits(fromHour)+fromMinute)
	if isOffset || (toHalf == "" && (fromMinute+fromHalf == "" || toMinute == "")) {
		return text, "", false
	}
	// In 2-4pm the start is in the afternoon too, and in 11-1pm it is not.
	if fromHalf == "" && toHalf != "" && number(fromHour) <= 12 {
		fromHalf = toHalf
		if number(fromHour)%12 > number(toHour)%12 {
			fromHalf = map[string]string{"am": "pm", "pm": "am"}[toHalf]
		}
	}
	return strings.TrimSpace(day + " " + fromHour + fromMinute + fromHalf + after), toHour + toMinute + toHalf, true
}

var isoDay = lazy.Regexp(`\d{4}-\d\d-\d\d$`)

func twoDigits(digits string) string { return strings.Repeat("0", 2-len(digits)) + digits }

// PartOfDay is morning, afternoon or evening if a text names one without an hour, and else empty.
func PartOfDay(text string) string {
	parts := partOfDay().FindStringSubmatch(strings.ToLower(safetext.Line(text, 100)))
	if parts == nil || parts[3] != "" {
		return ""
	}
	return strings.Replace(cmp.Or(parts[2], "night"), "night", "evening", 1)
}
