package simtest

import (
	"fmt"
	"strings"
)

// Events is a calendar file. Each event is its UID, title, floating start as in
// 20270309T180000, and any further lines, with | between them. It lasts an hour.
func Events(events ...string) string {
	return components("VEVENT", "DURATION:PT1H\nDTSTART", events)
}

// Reminders is a list's file, in the form of Events, with the due date for the start.
func Reminders(reminders ...string) string { return components("VTODO", "DUE", reminders) }

func components(kind, date string, items []string) string {
	var ics strings.Builder
	ics.WriteString("BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\n")
	for _, item := range items {
		parts := strings.Split(item, "|")
		fmt.Fprintf(&ics, "BEGIN:%s\nUID:%s\nSUMMARY:%s\n%s:%s\nEND:%s\n", kind, parts[0], parts[1], date, strings.Join(parts[2:], "\n"), kind)
	}
	return ics.String() + "END:VCALENDAR\n"
}

// Card is a vCard, with any further lines.
func Card(first, last string, lines ...string) string {
	return fmt.Sprintf("BEGIN:VCARD\nVERSION:3.0\nN:%s;%s;;;\nFN:%s %s\n%s\nEND:VCARD\n", last, first, first, last, strings.Join(lines, "\n"))
}

// Message is an unread e-mail. date is as in "9 Mar 2027 08:00 +0100".
func Message(id, from, subject, date, body string) string {
	return fmt.Sprintf("Message-ID: <%s@example.com>\nFrom: %s\nTo: me@example.com\nSubject: %s\nDate: %s\nContent-Type: text/plain; charset=utf-8\n\n%s\n", id, from, subject, date, body)
}
