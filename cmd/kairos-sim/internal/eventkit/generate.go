package eventkit

import (
	"fmt"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

const (
	dayLayout  = "20060102"
	timeLayout = "20060102T150405"
)

// Generate invents calendars and reminder lists. Times float, so that they suit any zone.
func Generate(g mac.Generator) error {
	files := []struct {
		path, component string
		count           int
		invent          func(g mac.Generator, i, count int) string
	}{
		{"calendars/iCloud/Home", "VEVENT", g.Count(16, 2000), homeEvent},
		{"calendars/iCloud/Work", "VEVENT", g.Count(24, 3000), workEvent},
		{"reminders/iCloud/Errands", "VTODO", g.Count(8, 1500), task},
		{"reminders/iCloud/Reminders", "VTODO", g.Count(8, 1500), task},
		{"reminders/iCloud/Work", "VTODO", g.Count(8, 1000), task},
	}
	for n, file := range files {
		var ics strings.Builder
		ics.WriteString("BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Kairos//sim//EN\n")
		for i := range file.count {
			fmt.Fprintf(&ics, "BEGIN:%s\nUID:%d-%d\n%s\nEND:%[1]s\n", file.component, n, i, file.invent(g, i, file.count))
		}
		if err := g.Write(file.path+".ics", ics.String()+"END:VCALENDAR\n"); err != nil {
			return err
		}
	}
	return nil
}

func someone(g mac.Generator) mac.Person { return mac.People[g.IntN(len(mac.People))] }

// around spreads items over the days before and after today, in working hours.
func around(g mac.Generator, i, count, perDay int) time.Time {
	return g.Today.AddDate(0, 0, (i-count/2)/perDay).Add(time.Duration(g.IntN(16)-6) * 30 * time.Minute)
}

func homeEvent(g mac.Generator, i, count int) string {
	start := around(g, i, count, 1)
	switch {
	case i == 0:
		return "SUMMARY:Choir\nLOCATION:Town hall\nGEO:52.5186;13.4083\nRRULE:FREQ=WEEKLY\nDURATION:PT2H\nDTSTART:" + g.Today.AddDate(0, 0, -27).Format(dayLayout) + "T190000"
	case i%7 == 0:
		return fmt.Sprintf("SUMMARY:%s visits\nTRANSP:TRANSPARENT\nDTSTART;VALUE=DATE:%s\nDURATION:P2D", someone(g).First, start.Format(dayLayout))
	}
	return fmt.Sprintf("SUMMARY:%s with %s\nDTSTART:%s\nDURATION:PT1H\nBEGIN:VALARM\nTRIGGER:-PT15M\nEND:VALARM",
		g.Pick("Lunch", "Café", "Swimming", "Walk"), someone(g).First, start.Format(timeLayout))
}

func workEvent(g mac.Generator, i, count int) string {
	if i == 0 {
		monday := g.Today.AddDate(0, 0, -27-int(g.Today.Weekday()))
		return "SUMMARY:Standup\nRRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR\nDURATION:PT15M\nDTSTART:" + monday.Format(dayLayout) + "T090000"
	}
	event := fmt.Sprintf("SUMMARY:%s %s\nDTSTART:%s\nDURATION:PT%sM", g.Pick("Budget", "Harbour", "Hiring", "Roadmap"),
		g.Pick("review", "planning", "call", "workshop"), around(g, i, count, 2).Format(timeLayout), g.Pick("30", "60", "90"))
	if host := someone(g); i%2 == 0 {
		event += fmt.Sprintf("\nORGANIZER;CN=%s %s:mailto:%s\nATTENDEE;CN=%[1]s %[2]s;PARTSTAT=ACCEPTED:mailto:%[3]s\nATTENDEE;PARTSTAT=%[4]s:mailto:me@example.com",
			host.First, host.Last, host.Address, g.Pick("ACCEPTED", "ACCEPTED", "NEEDS-ACTION", "DECLINED"))
	}
	return event
}

func task(g mac.Generator, i, count int) string {
	title := fmt.Sprintf("SUMMARY:%s %s\nPRIORITY:%s", g.Pick("Call", "Write to", "Return the book to", "Send the budget to"), someone(g).First, g.Pick("0", "0", "1", "5", "9"))
	due := g.Today.AddDate(0, 0, g.IntN(min(count, 60))-min(count, 60)/3)
	switch {
	case i == 0:
		return "SUMMARY:" + g.Pick("Water the plants", "Take out the bins", "Back up the laptop") + "\nRRULE:FREQ=WEEKLY\nDUE;VALUE=DATE:" + g.Today.Format(dayLayout)
	case i > max(5, count/10):
		return title + "\nSTATUS:COMPLETED\nCOMPLETED:" + g.Today.AddDate(0, 0, -g.IntN(count)).Format(timeLayout) + "Z"
	case i%3 == 0:
		return title
	case i%3 == 1:
		return title + "\nDUE;VALUE=DATE:" + due.Format(dayLayout)
	}
	return title + "\nDUE:" + due.Format(timeLayout) + "\nBEGIN:VALARM\nTRIGGER:PT0S\nEND:VALARM"
}
