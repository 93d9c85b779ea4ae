/* exported main */
/* global refuse, openStore, commit, isNil, dateAt, describeEvent, eventById */

function localTime(day, hour, minute, second) {
  const [year, month, date] = day.split("-").map(Number);
  return dateAt(new Date(year, month - 1, date, hour, minute, second).getTime() / 1000);
}

// The order matters: all-day clears the zone, and a zone makes the event timed again.
function setWhen(event, when) {
  if (when.first_day) {
    event.setTimeZone($());
    event.setAllDay(true);
    event.setStartDate(localTime(when.first_day, 0, 0, 0));
    event.setEndDate(localTime(when.last_day, 23, 59, 59));
  } else {
    event.setAllDay(false);
    event.setTimeZone(when.zone ? $.NSTimeZone.timeZoneWithName(when.zone) : $());
    event.setStartDate(dateAt(when.start));
    event.setEndDate(dateAt(when.end));
  }
}

function same(a, b) {
  if (typeof a !== "object") return (a || "") === (b || "");
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

function main({ before, want }) {
  const store = openStore(0);
  const event = before ? eventById(store, before.id) : $.EKEvent.eventWithEventStore(store);
  if (before && !(event && same(describeEvent(event), before))) refuse("conflict", "The event changed meanwhile.");
  if (!want) {
    commit((error) => store.removeEventSpanCommitError(event, 0, true, error));
  } else {
    const changes = (field) => !before || !same(want[field], before[field]);
    if (changes("calendar_id")) {
      const calendar = store.calendarWithIdentifier(want.calendar_id);
      if (isNil(calendar)) refuse("conflict", "The calendar is gone.");
      event.setCalendar(calendar);
    }
    if (changes("title")) event.setTitle(want.title);
    if (changes("location")) event.setLocation(want.location || $());
    if (changes("notes")) event.setNotes(want.notes || $());
    if (changes("when")) setWhen(event, want.when);
    commit((error) => store.saveEventSpanCommitError(event, 0, true, error));
  }
  const stored = eventById(store, want ? event.eventIdentifier : before.id);
  return stored && describeEvent(stored);
}
