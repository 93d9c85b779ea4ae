package eventkit

import "strings"

// enums lists the names of consecutive values, after their common prefix.
var enums = []struct {
	prefix string
	first  int
	names  string
}{
	{"EKEntityType", 0, "Event Reminder"},
	{"EKEntityMask", 1, "Event Reminder"},
	{"EKSpan", 0, "ThisEvent FutureEvents"},
	{"EKAuthorizationStatus", 0, "NotDetermined Restricted Denied Authorized"},
	{"EKAuthorizationStatus", 3, "FullAccess WriteOnly"},
	{"EKAlarmProximity", 0, "None Enter Leave"},
	{"EKAlarmType", 0, "Display Audio Procedure Email"},
	{"EKCalendarType", 0, "Local CalDAV Exchange Subscription Birthday"},
	{"EKSourceType", 0, "Local Exchange CalDAV MobileMe Subscribed Birthdays"},
	{"EKEventAvailability", -1, "NotSupported Busy Free Tentative Unavailable"},
	{"EKEventStatus", 0, "None Confirmed Tentative Canceled"},
	{"EKParticipantRole", 0, "Unknown Required Optional Chair NonParticipant"},
	{"EKParticipantStatus", 0, "Unknown Pending Accepted Declined Tentative Delegated Completed InProcess"},
	{"EKParticipantType", 0, "Unknown Person Room Resource Group"},
	{"EKRecurrenceFrequency", 0, "Daily Weekly Monthly Yearly"},
	{"EKReminderPriority", 0, "None High"},
	{"EKReminderPriority", 5, "Medium"},
	{"EKReminderPriority", 9, "Low"},
	{"EKWeekday", 1, "Sunday Monday Tuesday Wednesday Thursday Friday Saturday"},
	{"EK", 1, "Sunday Monday Tuesday Wednesday Thursday Friday Saturday"},
}

func (db *Database) symbols() map[string]any {
	symbols := map[string]any{
		"EKEventStore": storeClass{db, staleStatuses{}}, "EKCalendar": calendarClass{}, "EKEvent": eventClass{}, "EKReminder": reminderClass{},
		"EKAlarm": alarmClass{}, "EKStructuredLocation": placeClass{}, "EKRecurrenceRule": ruleClass{},
		"EKRecurrenceEnd": endClass{}, "EKRecurrenceDayOfWeek": weekdayClass{}, "EKErrorDomain": errorDomain,
	}
	for _, enum := range enums {
		for i, name := range strings.Fields(enum.names) {
			symbols[enum.prefix+name] = float64(enum.first + i)
		}
	}
	return symbols
}
