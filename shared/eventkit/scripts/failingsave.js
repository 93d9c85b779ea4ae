/* exported main */
/* global EVENTS, openStore, isNil, text, dateAt */

// An event that has no calendar and ends before it starts cannot be saved anywhere.
function main() {
  const store = openStore(EVENTS);
  const event = $.EKEvent.eventWithEventStore(store);
  event.setStartDate(dateAt(7200));
  event.setEndDate(dateAt(3600));
  const error = $();
  store.saveEventSpanCommitError(event, 0, true, error);
  return isNil(error) ? "" : `${text(error.domain)} ${Number(error.code)}`;
}
