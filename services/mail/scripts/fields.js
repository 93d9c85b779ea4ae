/* exported main */
/* global lenient, mailboxAt, timeLeft */

const each = (value, convert) => (Array.isArray(value) ? value.map(convert) : convert(value));
const seconds = (date) => (date ? Math.floor(date.getTime() / 1000) : 0);

// Each works on one message and on a whole mailbox.
const readers = {
  date: (m) => each(m.dateReceived(), seconds),
  sender: (m) => m.sender(),
  subject: (m) => m.subject(),
  message_id: (m) => m.messageId(),
  read: (m) => m.readStatus(),
  flag: (m) => m.flagIndex(),
  flagged: (m) => m.flaggedStatus(),
  deleted: (m) => m.deletedStatus(),
  headers: (m) => m.allHeaders(),
  recipients(m, bulk) {
    const lists = [m.recipients.address(), m.recipients.name()];
    const words = (parts) => parts.flat().join(" ");
    return bulk ? lists[0].map((_, i) => words(lists.map((list) => list[i]))) : words(lists);
  },
};

// The ids come last: the caller compares them with those that it had, to notice shifted rows.
function columns(messages, fields) {
  const values = {};
  for (const field of fields) values[field] = lenient(() => readers[field](messages, true));
  const began = Date.now();
  const ids = lenient(() => messages.id());
  return { ...values, ids, ids_ms: Date.now() - began };
}

function rows(messages, fields, ids) {
  const values = { ids: [], gone: [] };
  for (const field of fields) values[field] = [];
  for (const id of ids) {
    if (timeLeft() <= 0) break;
    const message = messages.byId(id);
    const read = fields.map((field) => lenient(() => readers[field](message, false)));
    if (read.includes(null) && lenient(() => message.id()) === null) {
      values.gone.push(id);
      continue;
    }
    values.ids.push(id);
    fields.forEach((field, i) => values[field].push(field === "date" ? (read[i] ?? seconds(lenient(() => message.dateSent()))) : read[i]));
  }
  return values;
}

function main(jobs) {
  return jobs.map(({ place, fields, ids, takes_ms }) => {
    if (timeLeft() <= takes_ms) return null;
    const messages = mailboxAt(place).messages;
    return ids ? rows(messages, fields, ids) : columns(messages, fields);
  });
}
