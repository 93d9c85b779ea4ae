/* exported main */
/* global openStore, listCalendars, fetchReminders, describeReminder, reminderById, dateAt, arrayOf, isNil, text */

// Open reminders are never searched by date: whether that omits undated ones is undocumented.
function main({ id, open, completed, completed_since, like }) {
  const store = openStore(1);
  const list = like ? store.calendarWithIdentifier(like.calendar_id) : null;
  const since = completed_since ? dateAt(completed_since) : $();
  const predicates = [];
  if (open) predicates.push(store.predicateForIncompleteRemindersWithDueDateStartingEndingCalendars($(), $(), $()));
  if (completed) predicates.push(store.predicateForCompletedRemindersWithCompletionDateStartingEndingCalendars(since, $(), $()));
  if (!isNil(list)) predicates.push(store.predicateForRemindersInCalendars(arrayOf([list])));
  const found = predicates.flatMap((predicate) => fetchReminders(store, predicate));
  const one = id ? reminderById(store, id) : null;
  return {
    calendars: listCalendars(store, 1),
    reminders: found.filter((reminder) => !like || text(reminder.title) === like.title).map(describeReminder),
    one: one && describeReminder(one),
  };
}
