/* exported main */
/* global EVENTS, accessStatus, timeLeft */

// The request's block is never called under osascript. The process stays for the prompt's sake,
// until it sees an answer or is ended.
function main(entity) {
  const before = accessStatus(entity);
  const store = $.EKEventStore.alloc.init;
  if (entity === EVENTS) store.requestFullAccessToEventsWithCompletion(() => {});
  else store.requestFullAccessToRemindersWithCompletion(() => {});
  while (accessStatus(entity) === before && timeLeft() > 0) {
    $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0.25));
  }
}
