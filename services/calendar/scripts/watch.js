/* exported main */
/* global EVENTS, openStore, listCalendars, eventsBetween, describeEvent, describeUnknown, text, seconds, isNil */

function stampOf(event) {
  return [text(event.eventIdentifier), seconds(event.startDate), seconds(event.endDate), Number(event.status)];
}

function main({ range, known, ids }) {
  const store = openStore(EVENTS);
  if (ids) {
    const events = ids.map((id) => store.eventWithIdentifier(id)).filter((event) => !isNil(event));
    return describeUnknown(events, [], stampOf, describeEvent);
  }
  return { calendars: listCalendars(store, EVENTS), ...describeUnknown(eventsBetween(store, range[0], range[1], null), known, stampOf, describeEvent) };
}
