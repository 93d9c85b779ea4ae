package eventkit

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"kairos/shared/dates"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

const spokenWeekday = `(mo|tu|we|th|fr|sa|su)(?:n|nday|e|es|esday|d|dnesday|u|ur|urs|ursday|i|iday|t|turday)s?`

var (
	spokenEnd      = lazy.Regexp(`^(.+?) (?:until (.+)|(?:for )?(\S+) times|for (\S+ (?:day|week|month|year)s?))$`)
	spokenInterval = lazy.Regexp(`^every (?:(\S+) )?(day|week|month|year)s?(?: on (.+))?$`)
	spokenWeekdays = lazy.Regexp(`^(?:on |every (other )?)?(.+)$`)
	dayOfMonths    = lazy.Regexp(`^(?:every |on )?(.+) of (?:every|the) month$`)
	dayInMonth     = lazy.Regexp(`^(?:the )?(\S+)(?: day| ` + spokenWeekday + `)?$`)
	oneWeekday     = lazy.Regexp(`^` + spokenWeekday + `$`)
)

// AsRRULE words a repeat such as "every other Monday until June 30" for ParseRule. An RRULE stays as it is.
func AsRRULE(repeat string, start LocalTime, now time.Time) (string, error) {
	if repeat == "" || strings.ContainsAny(repeat, "=;") {
		return repeat, nil
	}
	words := strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(repeat, ",", " "))), " ")
	var end string
	var err error
	if parts := spokenEnd().FindStringSubmatch(words); parts != nil {
		words = parts[1]
		end, err = endOfRule(parts[2], parts[3], parts[4], start, now)
	}
	rule := ruleOf(words)
	if rule == "" {
		return "", badRule("%s is no rule that Kairos reads, or could be more than one.", safetext.Quote(repeat))
	}
	return rule + end, err
}

// endOfRule is given a last day, a number of times, or a length that counts from the start.
func endOfRule(lastDay, times, length string, start LocalTime, now time.Time) (string, error) {
	const layout = ";UNTIL=20060102"
	switch {
	case times != "":
		return fmt.Sprint(";COUNT=", dates.Count(times)), nil
	case length != "":
		after, err := dates.ParseExact("repeat", "in "+length, start.UTC())
		return after.Time.AddDate(0, 0, -1).Format(layout), err
	}
	last, err := dates.ParseExact("repeat", lastDay, now)
	return last.Time.Format(layout), err
}

// ruleOf is empty for words that it does not know. "Biweekly" and "every second Tuesday" have two meanings, and are among those.
func ruleOf(words string) string {
	first, rest, _ := strings.Cut(words, " ")
	plain := map[string]string{
		"daily": "every day", "weekly": "every week", "fortnightly": "every 2 weeks", "monthly": "every month",
		"quarterly": "every 3 months", "yearly": "every year", "annually": "every year",
	}
	words = strings.TrimSpace(cmp.Or(plain[first], first) + " " + rest)
	words = strings.ReplaceAll(words, "each ", "every ")
	if parts := dayOfMonths().FindStringSubmatch(words); parts != nil {
		return ruleBy("1", "month", parts[1])
	}
	if parts := spokenInterval().FindStringSubmatch(words); parts != nil {
		return ruleBy(parts[1], parts[2], parts[3])
	}
	if parts := spokenWeekdays().FindStringSubmatch(words); parts != nil {
		return ruleBy(strings.TrimSpace(parts[1]), "week", parts[2])
	}
	return ""
}

// ruleBy is the rule for every so many days, weeks, months or years, on the days that are named, if any.
func ruleBy(many, unit, days string) string {
	interval := cmp.Or(map[string]int{"": 1, "other": 2}[many], dates.Count(many))
	var by string
	switch {
	case days != "" && unit == "week":
		by = byWeekdays(days)
	case days != "" && unit == "month":
		by = byDayInMonth(days)
	}
	if interval == 0 || (days != "" && by == "") {
		return ""
	}
	frequency := map[string]int{"day": daily, "week": weekly, "month": monthly, "year": yearly}[unit]
	return fmt.Sprint("FREQ=", frequencies[frequency], ";INTERVAL=", interval, by)
}

func byWeekdays(days string) string {
	var codes []string
	for word := range strings.FieldsSeq(strings.NewReplacer(" and ", " ", "&", " ", "/", " ").Replace(days)) {
		code := map[string]string{"weekday": "MO,TU,WE,TH,FR", "weekend": "SA,SU"}[strings.TrimSuffix(word, "s")]
		if parts := oneWeekday().FindStringSubmatch(word); parts != nil {
			code = strings.ToUpper(parts[1])
		}
		if code == "" {
			return ""
		}
		codes = append(codes, code)
	}
	return ";BYDAY=" + strings.Join(codes, ",")
}

// byDayInMonth reads "the 15th", "the last day" and "the first Tuesday".
func byDayInMonth(day string) string {
	parts := dayInMonth().FindStringSubmatch(day)
	switch {
	case parts == nil || dates.Ordinal(parts[1]) == 0:
		return ""
	case parts[2] == "":
		return fmt.Sprint(";BYMONTHDAY=", dates.Ordinal(parts[1]))
	}
	return fmt.Sprint(";BYDAY=", dates.Ordinal(parts[1]), strings.ToUpper(parts[2]))
}
