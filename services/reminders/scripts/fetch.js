/* exported main */
/* global REMINDERS, openStore, listCalendars, fetchReminders, describeReminder, reminderById, dateAt, arrayOf, isNil, text */
/* global mayMatch, itemsOf, describePlace, describeDate, describeAll, flag, tryRead */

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

function idsByTitle(store, listId) {
  const list = store.calendarWithIdentifier(listId);
  const titles = Object.create(null);
  for (const reminder of isNil(list) ? [] : fetchReminders(store, store.predicateForRemindersInCalendars(arrayOf([list])))) {
    tryRead([], "", () => (titles[words(text(reminder.title))] ??= []).push(text(reminder.calendarItemIdentifier)));
  }
  return titles;
}

// Open reminders are never searched by date: whether that omits undated ones is undocumented.
function main({ id, ids, titles_in, open, completed, completed_since, due_within, prefilter, like, list: listId }) {
  const store = openStore(REMINDERS);
  const list = like || listId ? store.calendarWithIdentifier(listId || like.calendar_id) : null;
  const since = completed_since ? dateAt(completed_since) : $();
  const predicates = [];
  if (open) predicates.push(store.predicateForIncompleteRemindersWithDueDateStartingEndingCalendars($(), $(), $()));
  if (completed) predicates.push(store.predicateForCompletedRemindersWithCompletionDateStartingEndingCalendars(since, $(), $()));
  if (!isNil(list)) predicates.push(store.predicateForRemindersInCalendars(arrayOf([list])));
  const wanted = (reminder) =>
    (!like || words(text(reminder.title)) === words(like.title)) && (!due_within || isDueWithin(due_within, reminder)) && (!prefilter || passes(prefilter, reminder));
  const named = (ids || []).map((each) => reminderById(store, each)).filter(Boolean);
  const found = named.concat(...predicates.map((predicate) => fetchReminders(store, predicate)));
  const one = id ? reminderById(store, id) : null;
  return {
    calendars: listCalendars(store, REMINDERS),
    seen: found.length,
    reminders: describeAll(found, wanted, describeReminder),
    titles: titles_in ? idsByTitle(store, titles_in) : undefined,
    one: one && describeReminder(one),
  };
}
