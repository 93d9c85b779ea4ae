/* exported main */
/* global openStore, listCalendars, eventsBetween, describeEvent, lookAt */

function main({ range, look }) {
  const store = openStore(0);
  return {
    calendars: listCalendars(store, 0),
    events: range ? eventsBetween(store, range[0], range[1], null).map(describeEvent) : [],
    look: look ? lookAt(store, look) : {},
  };
}
