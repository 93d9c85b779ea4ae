/* exported findEvent, readSeries, addressOf */
/* global text, seconds, itemsOf, isNil, eventsBetween, toWall, zoneNamed, describeItem, describePlace, fromWall, flag, is, tryRead */

// How far from its date an occurrence is looked for, and how far ahead a series.
const REACH = 1400 * 86400;

// An occurrence that was changed alone can have a suffix on its id.
function seriesOf(event) {
  return text(event.eventIdentifier).split("/RID=")[0];
}

function isDetached(event) {
  return flag(event.isDetached);
}

// Before macOS 26, occurrenceDate follows an occurrence that is moved. Its scheduled start is
// then in a private property, and in the suffix of its id, in seconds since 2001.
function scheduledStartOf(event) {
  const told = seconds(event.occurrenceDate);
  if (told !== seconds(event.startDate)) return told;
  const original = tryRead([], "", () => seconds(event.originalStartDate));
  if (original) return original;
  const suffix = /\/RID=(-?\d+)$/.exec(text(event.eventIdentifier));
  if (!suffix) return told;
  const time = Number(suffix[1]) + 978307200;
  return isNil(event.timeZone) ? fromWall(time, zoneNamed("")) : time;
}

// Some accounts give single events an occurrenceDate too.
function occurrenceOf(event) {
  if (isDetached(event)) return scheduledStartOf(event);
  return flag(event.hasRecurrenceRules) ? seconds(event.occurrenceDate) : 0;
}

function addressOf(person) {
  const url = person.URL;
  return isNil(url) ? "" : text(url.absoluteString);
}

function describePerson(person) {
  return {
    name: text(person.name),
    url: addressOf(person),
    status: Number(person.participantStatus),
    is_me: is(person, "isCurrentUser", "currentUser"),
  };
}

function describeEvent(event) {
  const unread = [];
  const allDay = is(event, "isAllDay", "allDay");
  const floats = allDay || isNil(event.timeZone);
  const zone = floats ? zoneNamed("") : event.timeZone;
  let [start, end] = [seconds(event.startDate), seconds(event.endDate)];
  if (floats) [start, end] = [toWall(start, zone), toWall(end, zone)];
  if (allDay) [start, end] = [start, Math.max(start, end - 1)].map((wall) => Math.floor(wall / 86400) * 86400);
  return {
    id: seriesOf(event),
    occurrence: occurrenceOf(event),
    detached: isDetached(event),
    modified: seconds(event.lastModifiedDate),
    status: Number(event.status),
    organizer: tryRead(unread, "organizer", () => (isNil(event.organizer) ? null : describePerson(event.organizer))),
    attendees: tryRead(unread, "attendees", () => itemsOf(event.attendees).map(describePerson)),
    fields: Object.assign(describeItem(event, zone, unread), {
      place: { ...tryRead(unread, "geo", () => describePlace(event.structuredLocation)), title: text(event.location) },
      availability: Number(event.availability),
      when: { all_day: allDay, start, end, zone: floats ? "" : text(zone.name) },
    }),
    unread,
  };
}

// Finds an occurrence by its scheduled start, or without one what the id itself gives.
function findEvent(store, { id, occurrence }) {
  const first = store.eventWithIdentifier(id);
  if (!occurrence) return isNil(first) ? null : first;
  for (const reach of [2 * 86400, REACH]) {
    const near = eventsBetween(store, occurrence - reach, occurrence + reach, isNil(first) ? null : first.calendar);
    const found = near.find((event) => seriesOf(event) === id && occurrenceOf(event) === occurrence);
    if (found) return found;
  }
  return null;
}

// Describes an event or a whole series. EventKit does not tell a series' exceptions, so its
// occurrences are listed: regular ones by their start, and the others in full.
function readSeries(store, { id, near }) {
  const found = store.eventWithIdentifier(id);
  const first = isNil(found) ? null : describeEvent(found);
  if (first ? !first.occurrence : !near) return { first };
  const begins = first ? first.occurrence : near - 2 * REACH;
  const until = Math.max(begins, near || 0, Math.floor(Date.now() / 1000)) + REACH;
  const all = eventsBetween(store, begins - REACH, until, first && found.calendar).filter((event) => seriesOf(event) === id);
  const regular = all.filter((event) => !isDetached(event)).map((event) => ({ event, at: occurrenceOf(event) }));
  regular.sort((a, b) => a.at - b.at);
  return {
    first,
    until,
    sample: regular.length ? describeEvent(regular[0].event) : null,
    regular: regular.map(({ at }) => at),
    detached: all.filter(isDetached).map(describeEvent),
  };
}
