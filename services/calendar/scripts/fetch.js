/* exported main */
/* global EVENTS, openStore, listCalendars, eventsBetween, describeEvent, readSeries, mayMatch, itemsOf, isNil, text, addressOf, describeAll */

function passes(prefilter, event) {
  const organizer = event.organizer;
  const people = itemsOf(event.attendees);
  if (!isNil(organizer)) people.push(organizer);
  let texts = `${text(event.title)}\n${text(event.location)}\n${text(event.notes)}`;
  for (let i = 0; i < people.length; i++) {
    const address = addressOf(people[i]);
    if (address.includes("%")) return true; // Go searches it decoded
    texts += `\n${text(people[i].name)}\n${address}`;
  }
  return mayMatch(prefilter, texts);
}

function main({ range, prefilter, series, several }) {
  const store = openStore(EVENTS);
  const events = range ? eventsBetween(store, range[0], range[1], null) : [];
  return {
    calendars: listCalendars(store, EVENTS),
    seen: events.length,
    events: describeAll(events, (event) => !prefilter || passes(prefilter, event), describeEvent),
    series: series ? readSeries(store, series) : {},
    several: (several || []).map((one) => readSeries(store, one)),
  };
}
