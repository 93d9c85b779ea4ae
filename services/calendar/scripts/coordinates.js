/* exported main */
/* global EVENTS, openStore, findEvent, coordinatesOf */

function main(targets) {
  const store = openStore(EVENTS);
  return targets.map((target) => {
    const event = findEvent(store, target);
    return event ? coordinatesOf(event, event.structuredLocation) : [];
  });
}
