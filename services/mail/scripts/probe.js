/* exported main */
/* global lenient, mailboxAt, timeLeft */

// A range includes its last index and is never clamped.
function newestIds(messages, count) {
  if (count === 0) return [];
  return lenient(() => messages.slice(0, count - 1).id().map(Number)) ?? [Number(messages[0].id())];
}

// A mailbox that grew by a few has most likely got them at its top, which saves the id column.
function probe({ place, known }) {
  const messages = mailboxAt(place).messages;
  const count = Number(messages.length);
  const grown = known > 0 && count > known && count - known <= 25 ? count - known : 0;
  return { count, top: lenient(() => newestIds(messages, Math.min(count, grown + 1)), []) };
}

function main(jobs) {
  return jobs.map((job) => (timeLeft() > 0 ? lenient(() => probe(job), { count: -1 }) : null));
}
