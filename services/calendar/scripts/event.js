/* exported describeEvent, eventsBetween, eventById */
/* global text, seconds, dateAt, itemsOf, isNil */

// All-day dates are in this process's zone, so their days are taken here.
function dayOf(epochSeconds) {
  const date = new Date(epochSeconds * 1000);
  const pad = (number, width) => String(number).padStart(width, "0");
  return `${pad(date.getFullYear(), 4)}-${pad(date.getMonth() + 1, 2)}-${pad(date.getDate(), 2)}`;
}

function describeEvent(event) {
  const [start, end] = [seconds(event.startDate), seconds(event.endDate)];
  const recurring = event.hasRecurrenceRules || event.isDetached;
  return {
    id: text(event.eventIdentifier),
    occurrence: recurring ? seconds(event.occurrenceDate) : 0,
    has_attendees: event.hasAttendees,
    calendar_id: text(event.calendar.calendarIdentifier),
    title: text(event.title),
    location: text(event.location),
    notes: text(event.notes),
    when: event.isAllDay
      ? { first_day: dayOf(start), last_day: dayOf(end) }
      : { start, end, zone: isNil(event.timeZone) ? "" : text(event.timeZone.name) },
  };
}

function eventsBetween(store, [from, to]) {
  const predicate = store.predicateForEventsWithStartDateEndDateCalendars(dateAt(from), dateAt(to), $());
  return itemsOf(store.eventsMatchingPredicate(predicate));
}

function eventById(store, id) {
  const event = store.eventWithIdentifier(id);
  return isNil(event) ? null : event;
}
