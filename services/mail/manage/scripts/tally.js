/* exported main */
/* global lenient, isTrue, readMailbox, timeLeft */

// Mail's own figures include leftover rows and can be far off, so they are used only where
// counting would take long.
function tally(mailbox, most) {
  const count = Number(mailbox.messages.length);
  if (count === 0) return { messages: 0, unread: 0 };
  const affordable = count <= most && count * 0.6 < timeLeft();
  const read = affordable && lenient(() => mailbox.messages.readStatus().map(isTrue));
  const deleted = read && lenient(() => mailbox.messages.deletedStatus().map(isTrue));
  if (deleted && deleted.length === read.length) {
    const kept = read.filter((_, i) => !deleted[i]);
    return { messages: kept.length, unread: kept.filter((isRead) => !isRead).length };
  }
  const unread = Number(mailbox.unreadCount() ?? NaN);
  return Number.isInteger(unread) ? { messages: count, unread, approximate: true } : null;
}

function main(jobs) {
  return jobs.map(({ place, most }) => (timeLeft() > 0 ? readMailbox(place, (mailbox) => tally(mailbox, most)) : null));
}
