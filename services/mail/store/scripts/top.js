/* exported main */
/* global lenient, mailboxAt */

const secondsOf = (date) => new Date(date ?? NaN).getTime() / 1000;

// The ids of the newest messages, down to a date but no more than `most`. With `whole`, none
// unless they reach that date.
function newest({ place, most, since, whole }) {
  const messages = mailboxAt(place).messages;
  const isOlder = (index) => lenient(() => secondsOf(messages[index].dateReceived()) < since, false);
  const reaches = isOlder(most);
  if (whole && !reaches) return { ids: [], reaches };
  let count = most;
  for (let low = 0; reaches && low < count; ) {
    const middle = (low + count) >> 1;
    if (isOlder(middle)) count = middle;
    else low = middle + 1;
  }
  // One more than was counted, in case mail arrived meanwhile.
  return { ids: messages.slice(0, count).id().map(Number), reaches };
}

// Without ids the caller reads the whole column.
function main(job) {
  return lenient(() => newest(job), { ids: [] });
}
