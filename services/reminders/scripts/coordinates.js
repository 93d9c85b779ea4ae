/* exported main */
/* global REMINDERS, openStore, reminderById, coordinatesOf */

function main(id) {
  const reminder = reminderById(openStore(REMINDERS), id);
  return reminder ? coordinatesOf(reminder, null) : [];
}
