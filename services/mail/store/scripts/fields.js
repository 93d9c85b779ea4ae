/* exported main */
/* global lenient, asText, asNumber, isTrue, readMailbox, messageAt, messageToRead, pathOf, orMissing, timeLeft, unreadIfLarge */

const each = (value, convert) => (Array.isArray(value) ? value.map(convert) : convert(value));
const seconds = (date) => (date ? Math.floor(new Date(date).getTime() / 1000) || 0 : 0);
const text = (value) => (typeof value === "string" ? value : (asText(value) ?? ""));

// Each works on one message and, but for the last two, on a whole mailbox.
const readers = {
  date: (m) => each(m.dateReceived(), seconds),
  sender: (m) => each(m.sender(), text),
  subject: (m) => each(m.subject(), text),
  message_id: (m) => each(m.messageId(), text),
  read: (m) => each(m.readStatus(), isTrue),
  flag: (m) => each(m.flagIndex(), (index) => Math.max(-1, Math.min(asNumber(index ?? -1), 127))),
  flagged: (m) => each(m.flaggedStatus(), isTrue),
  deleted: (m) => each(m.deletedStatus(), isTrue),
  answered: (m) => each(m.wasRepliedTo(), isTrue),
  to(m, bulk) {
    const addresses = m.toRecipients.address();
    const names = m.toRecipients.name();
    const lines = (list, named) => list.map((address, i) => `${text(address)}\t${text(named[i])}`).join("\n");
    return bulk ? addresses.map((list, i) => lines(list, names[i])) : lines(addresses, names);
  },
  recipients(m, bulk) {
    const ofKind = (kind) => [m[kind].address(), m[kind].name()];
    const lists = lenient(() => ofKind("recipients")) ?? ["toRecipients", "ccRecipients", "bccRecipients"].flatMap(ofKind);
    const lines = (parts) => parts.flat().join("\n");
    return bulk ? lists[0].map((_, i) => lines(lists.map((list) => list[i]))) : lines(lists);
  },
  headers: (m) => asText(lenient(() => m.allHeaders())) || joinedHeaders(m),
  home: (m) => ({ account: text(lenient(() => m.mailbox().account.id())), path: pathOf(m.mailbox()) }),
};

function joinedHeaders(message) {
  const line = (name, content) => `${name}: ${text(content).replace(/[\r\n]+/g, " ")}\n`;
  const names = lenient(() => message.headers.name(), []);
  const contents = lenient(() => message.headers.content(), []);
  if (names.length && contents.length) return names.map((name, i) => line(name, contents[i])).join("");
  return line("From", message.sender()) + line("Subject", message.subject()) + line("Message-ID", message.messageId());
}

// Reading by position costs in proportion to the mailbox, so only a small one can be listed so.
const mostByPosition = 500;

function idsByPosition(messages) {
  const count = messages.length;
  if (count > mostByPosition) return null;
  const ids = [];
  while (ids.length < count && timeLeft() > 0) ids.push(Number(messages[ids.length].id()));
  const steady = new Set(ids).size === count && messages.length === count && (count === 0 || Number(messages[0].id()) === ids[0]);
  return steady ? ids : null;
}

// The ids come last: the caller compares them with those that it had, to notice shifted rows.
function columns(mailbox, fields) {
  const { messages } = mailbox;
  const values = {};
  for (const field of fields) {
    const column = lenient(() => readers[field](messages, true));
    values[field] = Array.isArray(column) ? column : null;
    if (field === "read") values.unread = unreadIfLarge(mailbox, values.read?.length ?? 0);
  }
  const began = Date.now();
  const ids = lenient(() => messages.id().map(Number)) ?? lenient(() => idsByPosition(messages));
  return ids && { ...values, ids, ms: Date.now() - began };
}

function isGone(message) {
  return lenient(() => orMissing(() => message.id(), "gone")) === "gone";
}

// A message without a flag is not asked for its colour.
function readFields(message, fields) {
  const read = {};
  for (const field of fields) read[field] = field === "flag" && read.flagged === false ? -1 : lenient(() => readers[field](message, false));
  return Object.values(read);
}

// Where a property fails, the message's own mailbox has the last word.
function readRow(place, id, fields) {
  const readFrom = (message) => ({ message, read: readFields(message, fields) });
  const quick = readFrom(messageToRead(place, id));
  return quick.read.includes(null) ? readFrom(messageAt(place, id)) : quick;
}

// Where a property fails, the headers go along, since they can stand in for some.
function rows({ place, fields, ids, most_ms }) {
  const began = Date.now();
  const values = { ids: [], gone: [], failures: [] };
  for (const field of fields) values[field] = [];
  for (const id of ids) {
    if (timeLeft() <= 0 || Date.now() - began > (most_ms ?? Infinity)) break;
    const { message, read } = readRow(place, id, fields);
    const failed = fields.filter((_, i) => read[i] === null);
    if (failed.length && isGone(message)) {
      values.gone.push(id);
      continue;
    }
    if (failed.length) values.failures.push({ at: values.ids.length, fields: failed, headers: lenient(() => readers.headers(message), "") });
    values.ids.push(id);
    fields.forEach((field, i) => values[field].push(field === "date" ? (read[i] ?? seconds(lenient(() => message.dateSent()))) : read[i]));
  }
  return { ...values, ms: Date.now() - began };
}

function main(jobs) {
  const read = (job) => (job.ids ? rows(job) : readMailbox(job.place, (mailbox) => columns(mailbox, job.fields)));
  return jobs.map((job) => (timeLeft() > 0 ? lenient(() => read(job), { unreadable: true }) : null));
}
