/* exported main */
/* global mailApp, lenient, isTrue, hasMessageId, mailboxAt, messageAt, timeLeft */

function carryOut({ place, row, message_id, to, copy, read, flag }) {
  const message = messageAt(place, row);
  if (isTrue(lenient(() => message.deletedStatus())) || !hasMessageId(message, message_id)) return;
  if (read !== null) message.readStatus = read;
  if (flag !== null) {
    message.flaggedStatus = flag >= 0;
    if (flag >= 0) message.flagIndex = flag;
  }
  if (to && copy) mailApp().duplicate(message, { to: mailboxAt(to) });
  else if (to) mailApp().move(message, { to: mailboxAt(to) });
}

// It reports nothing: Mail's word counts for little, and the caller reads everything back.
function main(orders) {
  mailApp();
  for (const order of orders) {
    if (timeLeft() > 0) lenient(() => carryOut(order));
  }
}
