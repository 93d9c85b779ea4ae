/* exported main */
/* global EVENTS, refuse, openStore, commit, dateAt, fromWall, zoneNamed, same, setItem, makePlace, flag, is */
/* global describeEvent, findEvent, readSeries, seriesOf */

// The order matters: all-day clears the zone, and a zone makes the event timed again.
function setWhen(event, when, zone) {
  if (when.all_day) {
    event.setTimeZone($());
    event.setAllDay(true);
  } else {
    event.setAllDay(false);
    event.setTimeZone(when.zone ? zone : $());
  }
  const date = (time) => dateAt(when.zone ? time : fromWall(time, zone));
  event.setStartDate(date(when.start));
  event.setEndDate(date(when.all_day ? when.end + 86399 : when.end));
}

function carryOut(store, { target, expect, want, set, onward }) {
  const event = target.id ? findEvent(store, target) : $.EKEvent.eventWithEventStore(store);
  if (!event || (expect && !same(describeEvent(event).fields, expect))) refuse("conflict", "The event changed meanwhile.");
  if (flag(event.hasAttendees)) refuse("not_allowed", "The event has attendees, and a change could notify them.");
  const span = onward ? 1 : 0;
  if (!want) {
    commit((error) => store.removeEventSpanCommitError(event, span, true, error));
    return target.id;
  }
  const zone = zoneNamed(want.when.zone);
  const wasAllDay = is(event, "isAllDay", "allDay");
  if (set.includes("when")) setWhen(event, want.when, zone);
  // Switching between timed and all-day rewrites the alarms, so they are written again.
  setItem(store, event, want, wasAllDay === Boolean(want.when.all_day) ? set : [...set, "alarms"], zone);
  if (set.includes("place")) {
    event.setLocation(want.place?.title || $());
    if (want.place?.coordinates) event.setStructuredLocation(makePlace(want.place));
  }
  if (set.includes("availability") && want.availability >= 0) event.setAvailability(want.availability);
  commit((error) => store.saveEventSpanCommitError(event, span, true, error));
  return seriesOf(event);
}

function main({ steps, near }) {
  const store = openStore(EVENTS);
  const id = steps.map((step) => carryOut(store, step)).pop();
  return id ? readSeries(store, { id, near }) : {};
}
