/* exported main */
/* global openStore, reminderById, coordinatesOf */

function main(id) {
  const reminder = reminderById(openStore(1), id);
  return reminder ? coordinatesOf(reminder, null) : [];
}
