/* exported main */
/* global REMINDERS, refuse, openStore, listCalendars, calendarById, eventsBetween, fetchReminders, commit, itemsOf, arrayOf, text, isNil */

function isEmpty(store, entity, calendar) {
  if (entity === REMINDERS) return fetchReminders(store, store.predicateForRemindersInCalendars(arrayOf([calendar]))).length === 0;
  const year = (number) => Date.UTC(number, 0, 1) / 1000;
  for (let from = 1899; from <= 2101; from += 3) {
    if (eventsBetween(store, year(from), year(from + 3) + 1, calendar).length > 0) return false;
  }
  return true;
}

function write(store, entity, { before, want }) {
  const calendar = before ? calendarById(store, before.id) : $.EKCalendar.calendarForEntityTypeEventStore(entity, store);
  if (before && text(calendar.title) !== before.name) refuse("conflict", "It was renamed meanwhile.");
  const id = text(calendar.calendarIdentifier);
  if (!want) {
    if (!isEmpty(store, entity, calendar)) refuse("conflict", "It is no longer empty.");
    commit((error) => store.removeCalendarCommitError(calendar, true, error));
    return id;
  }
  if (!before) {
    const source = store.sourceWithIdentifier(want.account_id);
    if (isNil(source)) refuse("conflict", "The account is gone.");
    calendar.setSource(source);
  }
  calendar.setTitle(want.name);
  commit((error) => store.saveCalendarCommitError(calendar, true, error));
  return text(calendar.calendarIdentifier);
}

function main({ entity, empty, change }) {
  const store = openStore(entity);
  const asked = empty ? store.calendarWithIdentifier(empty) : null;
  return {
    written: change ? write(store, entity, change) : "",
    calendars: listCalendars(store, entity),
    accounts: itemsOf(store.sources)
      .filter((source) => Number(source.sourceType) < 4)
      .map((source) => ({ id: text(source.sourceIdentifier), name: text(source.title) })),
    empty: !isNil(asked) && isEmpty(store, entity, asked),
  };
}
