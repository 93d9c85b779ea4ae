/* exported main */
/* global EVENTS, openStore, findEvent, text */

function main(target) {
  const event = findEvent(openStore(EVENTS), target);
  return event ? text(event.calendarItemIdentifier) : "";
}
