/* exported main */
/* global refuse, mailApp, lenient, isTrue, asNumber, hasMessageId, mailboxAt, messageAt, messageToRead, timeLeft */

// A mark that Mail does not give stands in nobody's way.
function differs(was, read) {
  return was !== null && (lenient(read) ?? was) !== was;
}

function isAsPlanned(message, { message_id, was_read, was_flag }) {
  const flag = () => (isTrue(message.flaggedStatus()) ? Math.max(0, asNumber(message.flagIndex())) : -1);
  if (isTrue(lenient(() => message.deletedStatus())) || !hasMessageId(message, message_id)) return false;
  return !differs(was_read, () => isTrue(message.readStatus())) && !differs(was_flag, flag);
}

function carryOut({ place, row, to, copy, read, flag }) {
  const message = messageAt(place, row);
  if (read !== null) message.readStatus = read;
  if (flag !== null) {
    message.flaggedStatus = flag >= 0;
    if (flag >= 0) message.flagIndex = flag;
  }
  if (to && copy) mailApp().duplicate(message, { to: mailboxAt(to) });
  else if (to) mailApp().move(message, { to: mailboxAt(to) });
}

// It reports only what it left alone: Mail's word counts for little, and the caller reads everything back.
function main({ commands, is_first }) {
  mailApp();
  const changed = [];
  commands.forEach((command, at) => {
    if (timeLeft() <= 0) return;
    if (lenient(() => isAsPlanned(messageToRead(command.place, command.row), command), false)) lenient(() => carryOut(command));
    else changed.push(at);
  });
  if (is_first && changed.length === commands.length) {
    refuse("conflict", "A message or its mailbox changed in the meantime.", "Search again, and repeat the call with the new ids.");
  }
  return changed;
}
