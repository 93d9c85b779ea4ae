/* exported main */
/* global REMINDERS, openStore, refuse, isNil, text, send, save, awaitAnswer, arrayOf, calendarById, fetchReminders, describeReminder */

// Makes a subtask with only a title, and gives it as EventKit shows it, or null if it does not.
function main({ parent_uid, calendar_id, title }) {
  const store = openStore(REMINDERS);
  const namesakes = () => {
    store.reset;
    const inList = store.predicateForRemindersInCalendars(arrayOf([calendarById(store, calendar_id)]));
    return fetchReminders(store, inList).filter((reminder) => text(reminder.title).normalize() === title.normalize());
  };
  const idOf = (reminder) => text(reminder.calendarItemIdentifier);
  const earlier = namesakes().map(idOf);
  save(parent_uid, (change, _, request) => {
    const context = send(change, "subtaskContext");
    if (isNil(context)) refuse("not_applied", "This account has no subtasks. Nothing is changed.", "Leave out parent, or use a list in iCloud.");
    send(request, "addReminderWithTitle:toReminderSubtaskContextChangeItem:", title, context);
  });
  const made = awaitAnswer(() => namesakes().find((reminder) => !earlier.includes(idOf(reminder))));
  return made ? describeReminder(made) : null;
}
