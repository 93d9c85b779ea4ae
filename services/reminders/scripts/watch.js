/* exported main */
/* global openStore, listCalendars, fetchReminders, describeReminder, describeUnknown, text, seconds */

function stampOf(reminder) {
  return [text(reminder.calendarItemIdentifier), seconds(reminder.completionDate)];
}

function main({ known }) {
  const store = openStore(1);
  const reminders = fetchReminders(store, store.predicateForRemindersInCalendars($()));
  return { calendars: listCalendars(store, 1), ...describeUnknown(reminders, known, stampOf, describeReminder) };
}
