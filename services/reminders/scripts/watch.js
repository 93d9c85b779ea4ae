/* exported main */
/* global REMINDERS, openStore, listCalendars, fetchReminders, describeReminder, describeUnknown, text, seconds */

function stampOf(reminder) {
  return [text(reminder.calendarItemIdentifier), seconds(reminder.completionDate)];
}

function main({ known }) {
  const store = openStore(REMINDERS);
  const reminders = fetchReminders(store, store.predicateForRemindersInCalendars($()));
  return { calendars: listCalendars(store, REMINDERS), ...describeUnknown(reminders, known, stampOf, describeReminder) };
}
