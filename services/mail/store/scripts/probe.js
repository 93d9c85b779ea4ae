/* exported main */
/* global lenient, isFalse, readMailbox, timeLeft, unreadIfLarge */

// A position costs in proportion to the mailbox, and on some Macs seconds.
const mostWalkMs = 2000;
const leastWalked = 3;
const quickPositionMs = 100;
const fewArrivals = 10;

// Most changes are near the top. So ids are read by position until one is known and has as many
// rows below it as before, with or without the leftover ones. That saves the id column.
function walk(idAt, count, { known, most }) {
  const top = [];
  const ends = Date.now() + Math.min(mostWalkMs, timeLeft());
  const hasTime = () => top.length === 0 || Date.now() < ends || (top.length < leastWalked && timeLeft() > 0);
  while (top.length < Math.min(count, most) && hasTime()) {
    const id = idAt(top.length);
    if (id === null) break;
    const rest = count - top.length;
    const joins = known.findIndex((tail) => tail.id === id && (tail.rows === rest || tail.live === rest));
    if (joins >= 0) return { top, joins, purged: known[joins].rows !== rest };
    top.push(id);
  }
  return { top, joins: -1 };
}

// Counting a large mailbox is slow. So the count is worked out from a known row near the top,
// and stands if the last row is then in its place.
function countByEnds(messages, idAt, { known, oldest }) {
  if (!oldest) return null;
  const began = Date.now();
  if (idAt(0) === null || Date.now() - began > quickPositionMs) return null;
  for (let position = 0; position <= fewArrivals; position++) {
    const tail = known.find(({ id }) => id === idAt(position));
    if (!tail) continue;
    const count = position + tail.rows;
    return idAt(count - 1) === oldest && isFalse(lenient(() => messages[count].exists())) ? count : null;
  }
  return null;
}

function probe(mailbox, job) {
  const { messages } = mailbox;
  const ids = new Map();
  const idAt = (position) => {
    if (!ids.has(position)) ids.set(position, lenient(() => Number(messages[position].id())));
    return ids.get(position);
  };
  const count = countByEnds(messages, idAt, job) ?? Number(messages.length);
  return { count, unread: unreadIfLarge(mailbox, count), ...walk(idAt, count, job) };
}

function main(jobs) {
  const read = (job) => readMailbox(job.place, (mailbox) => probe(mailbox, job)) ?? { count: -1 };
  return jobs.map((job) => (timeLeft() > 0 ? read(job) : null));
}
