/* exported main */
/* global openStore, findEvent, coordinatesOf */

function main(targets) {
  const store = openStore(0);
  return targets.map((target) => {
    const event = findEvent(store, target);
    return event ? coordinatesOf(event, event.structuredLocation) : [];
  });
}
