/* exported namesOfMailboxes, withTwins, mailApp, lenient, asText, asNumber, isTrue, isFalse, listMailboxes, pathOf, mailboxAt, readMailbox, messageAt, messageToRead, hasMessageId, unreadIfLarge */
/* global runningApp, giveWay, isAboutApp */

let application = null;

function mailApp() {
  return (application ??= runningApp("com.apple.mail"));
}

// Any read can fail by itself, with any number. Errors about Mail as a whole are never swallowed.
function lenient(read, otherwise = null) {
  giveWay();
  try {
    return read() ?? otherwise;
  } catch (error) {
    if (isAboutApp(error)) throw error;
    return otherwise;
  }
}

// The bridge need not return the type that the dictionary names.
const asText = (value) => (value === null || value === undefined ? null : String(value));
const asNumber = (value) => Math.trunc(Number(value)) || 0;
const isTrue = (value) => ["true", "1"].includes(String(value));
const isFalse = (value) => ["false", "0"].includes(String(value));

function climb(mailbox) {
  const names = [mailbox.name()];
  const above = (inner) => lenient(() => inner.container());
  for (let outer = above(mailbox); outer && names.length < 30; outer = above(outer)) {
    if (!["mailbox", "container"].includes(String(lenient(() => outer.class())))) break;
    names.unshift(outer.name());
  }
  return names.join("/");
}

// A reference's own text holds the path, which saves an event for every level.
function pathOf(mailbox) {
  const shown = lenient(() => {
    const steps = Automation.getDisplayString(mailbox).match(/mailboxes\.byName\("(?:[^"\\]|\\.)*"\)/g);
    return steps?.map((step) => JSON.parse(step.slice("mailboxes.byName(".length, -1))).join("/");
  });
  return shown ?? climb(mailbox);
}

const listings = new Map();

function references(all) {
  return lenient(() => all()) ?? lenient(() => Array.from({ length: all.length }, (_, i) => all[i]));
}

function ownerOf(account) {
  return account ? mailApp().accounts.byId(account) : mailApp();
}

// Numbers the mailboxes that have the same path.
function withTwins(entries) {
  const seen = new Map();
  return entries.map((entry) => {
    seen.set(entry.path, (seen.get(entry.path) ?? -1) + 1);
    return { ...entry, twin: seen.get(entry.path) };
  });
}

// Mailboxes have no id and byName picks among namesakes, so references come from the flat
// list. The account "" stands for the local ones. `unlisted` says that Mail withheld some.
function listMailboxes(account) {
  if (!listings.has(account)) {
    const all = references(ownerOf(account).mailboxes);
    const entries = (all ?? []).map((mailbox, position) => ({ mailbox, position, path: lenient(() => pathOf(mailbox)) })).filter(({ path }) => path);
    listings.set(account, { entries: withTwins(entries), unlisted: entries.length !== all?.length });
  }
  return listings.get(account);
}

function namesOfMailboxes(account) {
  return lenient(() => ownerOf(account).mailboxes.name().map(String), []);
}

const uniques = new Map();

function uniqueNames(account) {
  if (!uniques.has(account)) {
    const names = namesOfMailboxes(account);
    const uses = new Map();
    for (const name of names) uses.set(name.toLowerCase(), (uses.get(name.toLowerCase()) ?? 0) + 1);
    uniques.set(account, new Set(names.filter((name) => uses.get(name.toLowerCase()) === 1)));
  }
  return uniques.get(account);
}

// The flat list takes seconds with hundreds of mailboxes, and its references shift. One whose name no other has needs none.
function mailboxByPath({ account, path, twin }) {
  if (twin || listings.has(account) || !uniqueNames(account).has(path.split("/").pop())) return null;
  return ownerOf(account).mailboxes.byName(path);
}

const answering = new Map();

// On some Macs, nested mailboxes or Gmail's labels do not answer to their path.
function answersToPath(mailbox, { account, path }) {
  const key = JSON.stringify([account, path]);
  if (!answering.has(key)) answering.set(key, lenient(() => mailbox.name()) !== null);
  return answering.get(key);
}

function listedMailbox({ account, path, twin }) {
  const entry = listMailboxes(account).entries.find((listed) => listed.path === path && listed.twin === (twin ?? 0));
  if (!entry) throw { errorNumber: -1728, message: "no such mailbox" };
  return entry.mailbox;
}

function mailboxAt(place) {
  const mailbox = mailboxByPath(place);
  return mailbox && answersToPath(mailbox, place) ? mailbox : listedMailbox(place);
}

// Gives what read makes of the mailbox, or null. The path is doubted only after a failure,
// since an event more would add half to the price of a check.
function readMailbox(place, read) {
  const mailbox = mailboxByPath(place);
  if (mailbox) {
    const answer = lenient(() => read(mailbox));
    if (answer !== null || answersToPath(mailbox, place)) return answer;
  }
  return lenient(() => read(listedMailbox(place)));
}

function messageAt(place, row) {
  return mailboxAt(place).messages.byId(row);
}

const shortcuts = new Map();
const slowLookUp = 250;

// Finding an id costs in proportion to the mailbox that is asked, and Mail finds it through any.
// So a read asks the Outbox, which is nearly always empty, if that works here and is quick.
function messageToRead(place, row) {
  const key = JSON.stringify(place);
  const quick = mailApp().outbox.messages.byId(row);
  if (!shortcuts.has(key)) {
    const began = Date.now();
    shortcuts.set(key, Number(lenient(() => quick.id())) === row && Date.now() - began < slowLookUp);
  }
  return shortcuts.get(key) ? quick : messageAt(place, row);
}

// A rebuilt mailbox has other rows, so every write first compares the Message-ID.
function hasMessageId(message, wanted) {
  const own = lenient(() => asText(message.messageId()) ?? "");
  if (own !== null) return own.replace(/^<|>$/g, "") === wanted;
  const headers = asText(lenient(() => message.allHeaders()));
  return headers !== null && (/^message-id:\s*<?([^<>\s]+)/im.exec(headers)?.[1] ?? "") === wanted;
}

// A smaller mailbox is counted from its columns.
const large = 1000;

// Gives -1 for a smaller mailbox, and where Mail has no count.
function unreadIfLarge(mailbox, count) {
  const unread = count < large ? -1 : Number(lenient(() => mailbox.unreadCount(), -1));
  return Number.isInteger(unread) ? unread : -1;
}
