/* exported main */
/* global openStore, findEvent, text */

function main(target) {
  const event = findEvent(openStore(0), target);
  return event ? text(event.calendarItemIdentifier) : "";
}
