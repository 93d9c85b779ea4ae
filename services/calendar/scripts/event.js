/* exported findEvent, lookAt, addressOf */
/* global text, seconds, itemsOf, isNil, eventsBetween, toWall, zoneNamed, describeItem, describePlace */

// How far from its date an occurrence is looked for, and how far ahead a series.
const REACH = 1400 * 86400;

// An occurrence that was changed alone can have a suffix on its id.
function seriesOf(event) {
  return text(event.eventIdentifier).split("/RID=")[0];
}

// Some accounts give single events an occurrenceDate too.
function occurrenceOf(event) {
  return event.hasRecurrenceRules || event.isDetached ? seconds(event.occurrenceDate) : 0;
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
    is_me: person.isCurrentUser,
  };
}

function describeEvent(event) {
  const allDay = event.isAllDay;
  const floats = allDay || isNil(event.timeZone);
  const zone = floats ? zoneNamed("") : event.timeZone;
  let [start, end] = [seconds(event.startDate), seconds(event.endDate)];
  if (floats) [start, end] = [toWall(start, zone), toWall(end, zone)];
  if (allDay) [start, end] = [start, Math.max(start, end - 1)].map((wall) => Math.floor(wall / 86400) * 86400);
  return {
    id: seriesOf(event),
    occurrence: occurrenceOf(event),
    detached: event.isDetached,
    modified: seconds(event.lastModifiedDate),
    status: Number(event.status),
    organizer: isNil(event.organizer) ? null : describePerson(event.organizer),
    attendees: itemsOf(event.attendees).map(describePerson),
    fields: Object.assign(describeItem(event, zone), {
      place: Object.assign(describePlace(event.structuredLocation), { title: text(event.location) }),
      availability: Number(event.availability),
      when: { all_day: allDay, start, end, zone: floats ? "" : text(zone.name) },
    }),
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
function lookAt(store, { id, near }) {
  const found = store.eventWithIdentifier(id);
  const first = isNil(found) ? null : describeEvent(found);
  if (first ? !first.occurrence : !near) return { first };
  const begins = first ? first.occurrence : near - 2 * REACH;
  const until = Math.max(begins, near || 0, Math.floor(Date.now() / 1000)) + REACH;
  const all = eventsBetween(store, begins - REACH, until, first && found.calendar).filter((event) => seriesOf(event) === id);
  const regular = all.filter((event) => !event.isDetached).map((event) => ({ event, at: occurrenceOf(event) }));
  regular.sort((a, b) => a.at - b.at);
  return {
    first,
    until,
    sample: regular.length ? describeEvent(regular[0].event) : null,
    regular: regular.map(({ at }) => at),
    detached: all.filter((event) => event.isDetached).map(describeEvent),
  };
}
