/* exported main */
/* global REMINDERS, openStore, listCalendars, fetchReminders, describeReminder, reminderById, dateAt, arrayOf, isNil, text */
/* global mayMatch, itemsOf, describePlace, describeDate, describeAll, flag */

function passes(prefilter, reminder) {
  let texts = `${text(reminder.title)}\n${text(reminder.notes)}`;
  if (flag(reminder.hasAlarms)) {
    for (const alarm of itemsOf(reminder.alarms)) texts += `\n${describePlace(alarm.structuredLocation).title || ""}`;
  }
  return mayMatch(prefilter, texts);
}

function isDueWithin([from, to], reminder) {
  const due = describeDate(reminder.dueDateComponents, false);
  return Boolean(due) && due.wall >= from && due.wall <= to;
}

// An account may have respelt a title.
function words(title) {
  return title.normalize("NFC").replace(/\s+/g, "").toLowerCase();
}

// Open reminders are never searched by date: whether that omits undated ones is undocumented.
function main({ id, open, completed, completed_since, due_within, prefilter, like, list: listId }) {
  const store = openStore(REMINDERS);
  const list = like || listId ? store.calendarWithIdentifier(listId || like.calendar_id) : null;
  const since = completed_since ? dateAt(completed_since) : $();
  const predicates = [];
  if (open) predicates.push(store.predicateForIncompleteRemindersWithDueDateStartingEndingCalendars($(), $(), $()));
  if (completed) predicates.push(store.predicateForCompletedRemindersWithCompletionDateStartingEndingCalendars(since, $(), $()));
  if (!isNil(list)) predicates.push(store.predicateForRemindersInCalendars(arrayOf([list])));
  const wanted = (reminder) =>
    (!like || words(text(reminder.title)) === words(like.title)) && (!due_within || isDueWithin(due_within, reminder)) && (!prefilter || passes(prefilter, reminder));
  const found = [].concat(...predicates.map((predicate) => fetchReminders(store, predicate)));
  const one = id ? reminderById(store, id) : null;
  return {
    calendars: listCalendars(store, REMINDERS),
    seen: found.length,
    reminders: describeAll(found, wanted, describeReminder),
    one: one && describeReminder(one),
  };
}
