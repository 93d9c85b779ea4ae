package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

type dayCmd struct {
	Date  []string `arg:"" optional:"" help:"Such as tomorrow, next week or 2027-03-09. Default: today."`
	Until string   `placeholder:"DATE" help:"The last day of a range."`
	asJSON
}

func (dayCmd) Help() string {
	return "Examples:\n\n\tkairos day tomorrow\n\tkairos day 2027-03-08 --until 2027-03-14"
}

func (c dayCmd) Run(s session) error {
	terminal := s.terminal()
	defer terminal.Close()
	raw, err := terminal.Call(s, "kairos_day", rawjson.Of(struct {
		Date  string `json:"date"`
		Until string `json:"until,omitempty"`
	}{cmp.Or(strings.Join(c.Date, " "), "today"), c.Until}))
	if err != nil {
		return err
	}
	var day dayPage
	if err := json.Unmarshal(raw, &day.Day); err != nil {
		return err
	}
	c.print(raw, day.print)
	return nil
}

// dayPage lays a day out for reading.
type dayPage struct{ result.Day }

func (d dayPage) print() {
	heading := d.Range.Since
	if !d.isOneDay() {
		heading += " to " + d.Range.Until
	}
	screen.Println(screen.Bold.Of(heading), screen.Faint.Of("("+d.TimeZone+")"))
	events := d.events()
	if d.Events != nil && events == nil {
		events = [][]string{{"None"}}
	}
	printSection("Events", events)
	printSection("Clashes", d.clashes())
	printSection("Free", d.free())
	printSection("Invitations to answer", d.invitations())
	printSection("Hours by calendar", d.hours())
	printSection("Reminders", d.reminders())
	printSection("Birthdays", d.birthdays())
	printSection("Unread and flagged mail", d.mail())
	printSection("Edited notes", d.notes())
	printSection("Music", d.music())
	var leftOut []string
	for _, part := range slices.Sorted(maps.Keys(d.LeftOut)) {
		leftOut = append(leftOut, fmt.Sprintf("%s (%d)", strings.ReplaceAll(part, "_", " "), d.LeftOut[part]))
	}
	if leftOut != nil || d.Incomplete != nil {
		fmt.Println()
	}
	if leftOut != nil {
		screen.Printf("There is more than fits: %s.\n", strings.Join(leftOut, ", "))
	}
	printGaps(d.Incomplete)
}

func printSection(heading string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Println("\n" + screen.Bold.Of(heading))
	for i, row := range rows {
		rows[i] = append([]string{""}, row...)
	}
	screen.PrintTable(rows)
}

func (d dayPage) isOneDay() bool { return dayOf(d.Range.Since) == dayOf(d.Range.Until) }

// when leaves out the day that the page is about.
func (d dayPage) when(date string) string {
	if d.isOneDay() && dayOf(date) == dayOf(d.Range.Since) {
		return strings.TrimSpace(strings.TrimPrefix(date, dayOf(date)))
	}
	return date
}

func (d dayPage) span(start, end string) string {
	if dayOf(start) == dayOf(end) {
		return d.when(start) + "–" + strings.TrimSpace(strings.TrimPrefix(end, dayOf(end)))
	}
	return d.when(start) + " – " + end
}

// withDetails is a title, followed by those details that there are.
func withDetails(name string, details ...string) string {
	details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
	if len(details) == 0 {
		return title(name)
	}
	return title(name) + " " + screen.Faint.Of("("+safetext.Line(strings.Join(details, ", "), 200)+")")
}

func (d dayPage) events() (rows [][]string) {
	for _, event := range d.Events {
		when := d.span(event.Start, event.End)
		lasts := ""
		if event.AllDay {
			when = strings.TrimSpace(d.when(event.Start) + " all day")
		}
		if event.AllDay && d.isOneDay() {
			when = "all day"
		}
		if event.AllDay && event.End != event.Start {
			lasts = event.Start + " to " + event.End
		}
		response := strings.Replace(event.MyResponse, "accepted", "", 1)
		rows = append(rows, []string{when, withDetails(event.Title, lasts, event.Location, event.Calendar, event.Status, response)})
	}
	return rows
}

func (d dayPage) clashes() (rows [][]string) {
	for _, clash := range d.Clashes {
		var titles []string
		for _, one := range clash.Titles {
			titles = append(titles, safetext.Quote(one))
		}
		rows = append(rows, []string{screen.Red.Of(d.span(clash.Start, clash.End)), strings.Join(titles, " and ")})
	}
	return rows
}

func (d dayPage) free() (rows [][]string) {
	for _, slot := range d.Free {
		rows = append(rows, []string{d.span(slot.Start, slot.End)})
	}
	return rows
}

func (d dayPage) invitations() (rows [][]string) {
	for _, event := range d.Invitations {
		rows = append(rows, []string{cmp.Or(d.when(event.Start), "all day"), withDetails(event.Title, event.Calendar)})
	}
	return rows
}

func (d dayPage) hours() (rows [][]string) {
	for _, sum := range d.Hours {
		rows = append(rows, []string{fmt.Sprint(sum.Hours, " h"), title(sum.Calendar)})
	}
	return rows
}

func (d dayPage) reminders() (rows [][]string) {
	for _, one := range d.Reminders.Overdue {
		rows = append(rows, []string{screen.Red.Of("overdue"), withDetails(one.Title, one.List, "due "+one.Due)})
	}
	for _, one := range d.Reminders.Due {
		rows = append(rows, []string{strings.TrimSpace("due " + d.when(one.Due)), withDetails(one.Title, one.List)})
	}
	for _, one := range d.Reminders.Completed {
		rows = append(rows, []string{screen.Green.Of("done"), withDetails(one.Title, one.List)})
	}
	return rows
}

func (d dayPage) birthdays() (rows [][]string) {
	for _, one := range d.Birthdays {
		turning := ""
		if one.Turning > 0 {
			turning = fmt.Sprint("turns ", one.Turning)
		}
		day := one.Date
		if date, err := time.Parse("01-02", day); err == nil {
			day = date.Format("2 Jan")
		}
		rows = append(rows, []string{day, withDetails(one.Name, turning)})
	}
	return rows
}

func (d dayPage) mail() (rows [][]string) {
	for _, message := range d.Mail.Messages {
		flag := ""
		if message.Flagged {
			flag = "flagged"
		}
		rows = append(rows, []string{message.Date, withDetails(message.Subject, message.From, flag)})
	}
	if d.Mail.Bulk > 0 {
		rows = append(rows, []string{fmt.Sprint("Unread bulk mail, not listed: ", d.Mail.Bulk)})
	}
	if d.Mail.TotalUnread != nil {
		rows = append(rows, []string{fmt.Sprint("Unread in all: ", *d.Mail.TotalUnread)})
	}
	return rows
}

func (d dayPage) notes() (rows [][]string) {
	for _, note := range d.Notes {
		rows = append(rows, []string{d.when(note.Modified), withDetails(note.Title, note.Folder)})
	}
	return rows
}

func (d dayPage) music() (rows [][]string) {
	for _, track := range d.Music.Tracks {
		rows = append(rows, []string{cmp.Or(d.when(track.LastPlayed), fmt.Sprint(track.Plays, "×")), withDetails(track.Name, track.Artist)})
	}
	if d.Music.TotalPlays > 0 {
		rows = append(rows, []string{fmt.Sprint("Plays in all: ", d.Music.TotalPlays)})
	}
	return rows
}
