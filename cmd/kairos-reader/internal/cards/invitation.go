package cards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emersion/go-ical"

	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/text/lazy"
)

// What Outlook, Google and booking sites write in their own ways becomes what calendar_create takes.

var (
	webAddress = lazy.Regexp(`https?://[^\s<>"()]+[^\s<>"().,]`)
	markupSign = lazy.Regexp(`(?i)<(br\s*/?|p|div|a\s+href=[^>]*|/[biu]|ul|html[^>]*)>`)
)

func withoutMarkup(text string) string {
	if converted, err := webtext.Convert(text); err == nil {
		return converted.Visible
	}
	return text
}

// notesOf takes the HTML version where only that has a text, or a link.
func notesOf(event *ical.Component) string {
	notes := text(event, ical.PropDescription)
	if markupSign().MatchString(notes) {
		notes = withoutMarkup(strings.ReplaceAll(notes, "\n", "<br>"))
	}
	rich := withoutMarkup(text(event, "X-ALT-DESC"))
	if notes == "" || strings.Contains(strings.Join(strings.Fields(rich), " "), strings.Join(strings.Fields(notes), " ")) {
		return cmp.Or(rich, notes)
	}
	for _, link := range webAddress().FindAllString(rich, mostAsFields) {
		if !strings.Contains(notes, link) {
			notes += "\n" + link
		}
	}
	return notes
}

// linkOf is the event's own, or its meeting's, or one that only the HTML version has.
func linkOf(event *ical.Component) string {
	for _, name := range []string{ical.PropURL, "CONFERENCE", "X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL", "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK"} {
		if link := text(event, name); strings.HasPrefix(link, "www.") {
			return "https://" + link
		} else if strings.Contains(link, ":") {
			return link
		}
	}
	if link := webAddress().FindString(withoutMarkup(text(event, "X-ALT-DESC"))); !strings.Contains(text(event, ical.PropDescription), link) {
		return link
	}
	return ""
}

func isMarkedAllDay(event *ical.Component) bool {
	start := event.Props.Get(ical.PropDateTimeStart)
	return strings.EqualFold(parameterOf(start, ical.ParamValue), "DATE") ||
		slices.ContainsFunc([]string{"X-MICROSOFT-CDO-ALLDAYEVENT", "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT", "X-FUNAMBOL-ALLDAY"}, func(name string) bool {
			return strings.EqualFold(text(event, name), "TRUE") || text(event, name) == "1"
		})
}

// ruleOf drops from a rule what says nothing.
func ruleOf(event *ical.Component) string {
	parts := strings.FieldsFunc(strings.ToUpper(text(event, ical.PropRecurrenceRule)), func(char rune) bool { return char == ';' })
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool {
		name, value, _ := strings.Cut(part, "=")
		isTimeOfStart := slices.Contains([]string{"BYHOUR", "BYMINUTE", "BYSECOND"}, name) && !strings.Contains(value, ",")
		return value == "" || strings.HasPrefix(name, "X-") || isTimeOfStart || part == "COUNT=0" || part == "COUNT=-1" || part == "INTERVAL=0"
	}), ";")
}
