/* exported main */
/* global openStore, listCalendars, describeEvent, eventsBetween, eventById */

function main({ ranges, id }) {
  const store = openStore(0);
  const events = (ranges || []).flatMap((range) => eventsBetween(store, range));
  if (id) events.push(eventById(store, id));
  return { calendars: listCalendars(store, 0), events: events.filter(Boolean).map(describeEvent) };
}
