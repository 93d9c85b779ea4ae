/* exported main */
/* global REMINDERS, openStore, openKit, findInKit, describeExtras, awaitAnswer */

// Those in recent are worth waiting for.
function main({ uids, recent }) {
  const store = openStore(REMINDERS);
  if (recent) awaitAnswer(() => findInKit(openKit(), recent).every(Boolean));
  const kit = openKit();
  return findInKit(kit, uids || []).map((reminder) => describeExtras(store, kit, reminder));
}
