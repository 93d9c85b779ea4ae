package calendar

import (
	"slices"
	"strings"

	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/text/safetext"
)

type fieldArgs struct {
	End      string  `json:"end" help:"For all-day, the last day"`
	Duration string  `json:"duration" help:"Instead of end: 45m, 2h, 3 days"`
	Calendar string  `json:"calendar" help:"Name, path or id"`
	TimeZone string  `json:"time_zone" help:"IANA name, of the event and the given times"`
	Location *string `json:"location" is:"text"`
	Geo      string  `json:"geo" help:"latitude,longitude[,radius_m]"`
	eventkit.TextArgs
	Availability string   `json:"availability" enum:"busy,free,tentative,unavailable"`
	Alerts       []string `json:"alerts" max:"20" help:"Before the start (0m, 15m, 2h, 1d), a time, or with geo: arrive, leave"`
	Repeat       string   `json:"repeat" help:"RRULE, such as FREQ=WEEKLY;BYDAY=MO;COUNT=8"`
}

type updateArgs struct {
	ID       string `json:"id" is:"required"`
	Title    string `json:"title"`
	Start    string `json:"start" help:"Of this occurrence, whatever the span. Keeps the length"`
	KeepTime bool   `json:"keep_time" help:"With a day as start: keep its time"`
	fieldArgs
	eventkit.AppendArg
	Clear []string `json:"clear" enum:"location,geo,notes,url,alerts,repeat,time_zone,availability"`
	Span  string   `json:"span" enum:"this,future,all" default:"this"`
}

func (args updateArgs) clears(field string) bool { return slices.Contains(args.Clear, field) }

// edited applies all arguments but the times and the repeat rule.
func (v visibleData) edited(f fields, args updateArgs) (fields, error) {
	in, _ := v.WithID(f.CalendarID)
	var err error
	if args.Calendar != "" || f.CalendarID == "" {
		if in, err = v.Named(args.Calendar); err != nil {
			return f, err
		}
		f.CalendarID = in.ID
	}
	if err = f.Edit(args.Title, args.TextArgs, args.Clear); err != nil {
		return f, err
	}
	args.AppendTo(&f.Item)
	if f.Availability, err = args.availability(f.Availability, in); err != nil {
		return f, err
	}
	if f.Place, err = args.place(f.Place); err != nil {
		return f, err
	}
	if args.Alerts != nil || args.clears("alerts") {
		if f.Alarms, err = eventkit.ParseAlerts(args.Alerts, f.Alarms, v.now); err != nil {
			return f, err
		}
	}
	f.Alarms, err = eventkit.AtPlace(f.Alarms, f.Place, args.Geo != "")
	return f, err
}

// place drops the pin with a new text, since the pin marked the old place.
func (args updateArgs) place(p eventkit.Place) (eventkit.Place, error) {
	switch {
	case args.clears("location"):
		p = eventkit.Place{}
	case args.Location != nil && *args.Location != p.Title:
		p = eventkit.Place{Title: *args.Location}
	case args.clears("geo"):
		p = eventkit.Place{Title: p.Title}
	}
	if args.Geo != "" {
		return p.Pin(args.Geo)
	}
	return p, nil
}

// availability falls back to busy where a calendar lacks the event's, unless one was asked for.
func (args updateArgs) availability(present int, in eventkit.Calendar) (int, error) {
	var offered []string
	for i, name := range availabilities {
		if in.Availabilities&(1<<i) != 0 {
			offered = append(offered, name)
		}
	}
	switch {
	case args.Availability != "" && !slices.Contains(offered, args.Availability):
		return 0, fault.New(fault.Unsupported, "The calendar %s has no availability %s.", safetext.Quote(in.Path), fault.Term(args.Availability)).
			WithFix("%s", strings.Join(append([]string{"Leave it out"}, offered...), ", or use ")+".")
	case args.Availability != "":
		return slices.Index(availabilities, args.Availability), nil
	case offered == nil:
		return -1, nil
	case args.clears("availability") || !slices.Contains(offered, wordAt(availabilities, present)):
		return 0, nil
	}
	return present, nil
}

// rules gives the rules of a series that had the fields from and gets those of want.
func (v visibleData) rules(from, want fields, args updateArgs) (eventkit.Rules, error) {
	start := want.When.localStart(v.mac)
	repeat, err := eventkit.AsRRULE(args.Repeat, start, v.now)
	switch {
	case err != nil || args.clears("repeat"):
		return nil, err
	case repeat != "" && want.When.AllDay:
		return eventkit.ParseRule(eventkit.ForDays(repeat), start, v.mac)
	case repeat != "":
		return eventkit.ParseRule(repeat, start, want.When.zone(v.mac))
	}
	rules := from.Rules.Moved(from.When.localStart(v.mac), start)
	if start.Midnight() == from.When.localStart(v.mac).Midnight() {
		return rules, nil
	}
	return rules, rules.CheckStart(start)
}
