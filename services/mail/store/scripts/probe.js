/* exported main */
/* global lenient, mailboxAt, timeLeft, unreadIfLarge */

// Most changes are near the top. So ids are read by position until one is known and has as many
// rows below it as before, with or without the leftover ones. That saves the id column.
function walk(messages, count, { known, most }) {
  const found = { top: [], joins: -1 };
  while (found.top.length < Math.min(count, most) && (found.top.length === 0 || timeLeft() > 0)) {
    const began = Date.now();
    const id = lenient(() => Number(messages[found.top.length].id()));
    found.position_ms = Date.now() - began;
    if (id === null) break;
    const rest = count - found.top.length;
    const joins = known.findIndex((tail) => tail.id === id && (tail.rows === rest || tail.live === rest));
    if (joins >= 0) return { ...found, joins, purged: known[joins].rows !== rest };
    found.top.push(id);
  }
  return found;
}

function probe(job) {
  const mailbox = mailboxAt(job.place);
  const count = Number(mailbox.messages.length);
  return { count, unread: unreadIfLarge(mailbox, count), ...walk(mailbox.messages, count, job) };
}

function main(jobs) {
  return jobs.map((job) => (timeLeft() > 0 ? lenient(() => probe(job), { count: -1 }) : null));
}
