package reminders

import (
	"cmp"
	"slices"
	"time"

	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
)

type fieldArgs struct {
	List     string `json:"list" help:"Name, path or id"`
	Start    string `json:"start"`
	TimeZone string `json:"time_zone" help:"IANA name"`
	eventkit.TextArgs
	Priority string   `json:"priority" enum:"none,low,medium,high"`
	Alerts   []string `json:"alerts" max:"20" help:"Before due (0m, 2h, 1d), a time, or with geo: arrive, leave"`
	Repeat   string   `json:"repeat" help:"RRULE; needs due"`
	Location string   `json:"location" help:"Name of geo"`
	Geo      string   `json:"geo" help:"latitude,longitude[,radius_m]"`
	markArgs
}

type updateArgs struct {
	targetArgs
	Title    string `json:"title"`
	Due      string `json:"due" is:"nullclears" help:"Its alert moves along"`
	KeepTime bool   `json:"keep_time" help:"With a day as due: keep its time and alerts"`
	fieldArgs
	eventkit.AppendArg
	Clear []string `json:"clear" enum:"due,start,notes,url,priority,alerts,repeat,location,tags"`
}

func (args updateArgs) clears(field string) bool { return slices.Contains(args.Clear, field) }

// edited applies the arguments to a reminder's fields, which are empty for a new one.
func (v visibleData) edited(from fields, args updateArgs) (want fields, err error) {
	want = from
	if args.List != "" || from.CalendarID == "" {
		in, err := v.Named(args.List)
		if err != nil {
			return want, err
		}
		want.CalendarID = in.ID
	}
	changesPriority := args.Priority != "" && args.Priority != from.priority()
	if changesPriority || args.clears("priority") {
		want.Priority = map[string]int{"high": 1, "medium": 5, "low": 9}[args.Priority]
	}
	if err = want.Edit(args.Title, args.TextArgs, args.Clear); err != nil {
		return want, err
	}
	args.AppendTo(&want.Item)
	if want.Due, want.Start, err = v.editedDates(from, args); err != nil {
		return want, err
	}
	if want.Rules, err = v.rules(from, want.Due, args); err != nil {
		return want, err
	}
	if args.KeepTime && args.Alerts == nil {
		from.Alarms = v.alarmsMovedByDays(from, want.Due)
		from.Due = want.Due
	}
	want.Alarms, err = v.alarms(from, want.Due, args)
	return want, err
}

// withDate applies one date argument. A time keeps its zone, and gets the Mac's if it had none.
func (zones callZones) withDate(name, text string, present date, args updateArgs) (date, error) {
	if args.clears(name) {
		return date{}, nil
	}
	if text == "" && (args.TimeZone == "" || !present.HasTime) {
		return present, nil
	}
	at := zones.momentInCallZone(present)
	zone := zones.zone(present)
	if text != "" {
		var err error
		switch {
		case present.isSet():
			at, err = dates.ParseExactOn(name, text, zones.now, at.Time)
		case name == "due" && args.Start == "":
			at, err = dates.ParseExactFirst(name, text, zones.now)
		default:
			at, err = dates.ParseExact(name, text, zones.now)
		}
		if err != nil {
			return present, err
		}
	}
	if !at.HasTime {
		return date{Local: eventkit.LocalTimeOf(at.Time).Midnight()}, nil
	}
	if args.TimeZone != "" {
		zone = zones.now.Location()
	}
	zone = cmp.Or(at.Zone, zone)
	local := eventkit.LocalTimeOf(at.Time.In(zone))
	if !local.In(zone).Equal(at.Time) {
		// Date components cannot name the second of two equal times.
		return date{eventkit.LocalTimeOf(at.Time.UTC()), true, "GMT"}, nil
	}
	return date{local, true, zone.String()}, nil
}

// atSameTime moves a due time to a day of the call's calendar, and keeps it on its own clocks.
func (zones callZones) atSameTime(due date, day eventkit.LocalTime) date {
	due.Local += day - eventkit.LocalTimeOf(zones.momentInCallZone(due).Time).Midnight()
	return due
}

// alarmsMovedByDays moves the alerts that are times along with the due date.
func (zones callZones) alarmsMovedByDays(from fields, due date) []eventkit.Alarm {
	if !from.Due.isSet() || !due.isSet() || due.Local-due.Local.Midnight() != from.Due.Local-from.Due.Local.Midnight() {
		return zones.alarmsFollowingDue(from, due)
	}
	alarms := slices.Clone(from.Alarms)
	zone := zones.zone(from.Due)
	for i, a := range alarms {
		if a.At != 0 {
			alarms[i].At = (eventkit.LocalTimeOf(time.Unix(a.At, 0).In(zone)) + due.Local - from.Due.Local).In(zone).Unix()
		}
	}
	return alarms
}

// editedDates lets a start that equalled the due date follow it, as Reminders writes the two together.
func (zones callZones) editedDates(from fields, args updateArgs) (due, start date, err error) {
	if due, err = zones.withDate("due", args.Due, from.Due, args); err != nil {
		return due, start, err
	}
	if args.KeepTime && from.Due.HasTime && due.isSet() && !due.HasTime {
		due = zones.atSameTime(from.Due, due.Local)
	}
	if start, err = zones.withDate("start", args.Start, from.Start, args); err != nil {
		return due, start, err
	}
	if args.Start == "" && start.isSet() && from.Due.isSet() && due != from.Due && zones.momentInCallZone(from.Start).Time.Equal(zones.momentInCallZone(from.Due).Time) {
		start = due
	}
	end := zones.momentInCallZone(due).Time
	if !due.HasTime {
		end = dates.DayStart(end, 1).Add(-1)
	}
	if args.Due+args.Start != "" && due.isSet() && start.isSet() && zones.momentInCallZone(start).Time.After(end) {
		err = fault.New(fault.InvalidInput, "The reminder would be due (%s) before its start (%s).", zones.text(due), zones.text(start)).WithFix("Give an earlier start, or clear it.")
	}
	return due, start, err
}

func (zones callZones) rules(from fields, due date, args updateArgs) (eventkit.Rules, error) {
	switch {
	case args.clears("repeat"):
		return nil, nil
	case args.Repeat == "" && len(from.Rules) == 0:
		return nil, nil
	case !due.isSet():
		return nil, fault.New(fault.InvalidInput, "A repeating reminder needs a due date.").WithFix(`Give due, or clear "repeat" as well.`)
	case args.Repeat == "":
		return from.Rules, nil
	}
	repeat, err := eventkit.AsRRULE(args.Repeat, due.Local, zones.now)
	if err != nil {
		return nil, err
	}
	if !due.HasTime {
		return eventkit.ParseRule(eventkit.ForDays(repeat), due.Local, zones.mac)
	}
	return eventkit.ParseRule(repeat, due.Local, zones.zone(due))
}

func (zones callZones) alarms(from fields, due date, args updateArgs) (alarms []eventkit.Alarm, err error) {
	if args.Alerts == nil && !args.clears("alerts") {
		alarms = zones.alarmsFollowingDue(from, due)
	} else if alarms, err = eventkit.ParseAlerts(args.Alerts, from.Alarms, zones.now); err != nil {
		return nil, err
	}
	byPlace := func(a eventkit.Alarm) bool { return a.Proximity != 0 }
	if args.clears("location") {
		alarms = slices.DeleteFunc(alarms, byPlace)
	}
	if args.Alerts != nil && !due.isSet() && slices.ContainsFunc(alarms, eventkit.Alarm.IsRelative) {
		return nil, fault.New(fault.InvalidInput, "An alert before the due date needs a due date.").WithFix("Give due, or give the alert as a time.")
	}
	place := from.place()
	moves := args.Location+args.Geo != ""
	if moves && !slices.ContainsFunc(alarms, byPlace) {
		return nil, fault.New(fault.InvalidInput, "A reminder has a location only for an alert.").WithFix(`Add "arrive" or "leave" to alerts, or put the place into notes.`)
	}
	if args.Location != "" {
		place.Title = args.Location
	}
	if args.Geo != "" {
		if place, err = place.Pin(args.Geo); err != nil {
			return nil, err
		}
	}
	return eventkit.AtPlace(alarms, place, moves)
}

func hasNoOffset(a eventkit.Alarm) bool { return a.IsRelative() && a.Offset == 0 }

// alarmsFollowingDue keeps the alert at the due time in step with it, since Reminders shows the
// earliest alert in place of the due time. A reminder that gains a time gains that alert.
func (zones callZones) alarmsFollowingDue(from fields, due date) (alarms []eventkit.Alarm) {
	if due == from.Due {
		return slices.Clone(from.Alarms)
	}
	for _, a := range from.Alarms {
		atDue := from.Due.HasTime && (a.At == zones.momentInCallZone(from.Due).Time.Unix() || hasNoOffset(a))
		losesItsTime := atDue && !due.HasTime
		losesItsDate := a.IsRelative() && !due.isSet()
		if losesItsTime || losesItsDate {
			continue
		}
		if atDue && a.At != 0 {
			a.At = zones.momentInCallZone(due).Time.Unix()
		}
		alarms = append(alarms, a)
	}
	if due.HasTime && !from.Due.HasTime && !slices.ContainsFunc(alarms, hasNoOffset) {
		alarms = append(alarms, eventkit.Alarm{})
	}
	return alarms
}
