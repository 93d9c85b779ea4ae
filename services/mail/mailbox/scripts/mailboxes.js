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

const cache = new Map();

// Asks Mail once in a script. The key is a list.
function cached(key, ask) {
  const text = JSON.stringify(key);
  if (!cache.has(text)) cache.set(text, ask());
  return cache.get(text);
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
// list. The account "" stands for the local ones.
function referencesOf(account) {
  const all = ownerOf(account).mailboxes;
  const byPosition = () => Array.from({ length: all.length }, (_, i) => all[i]);
  return cached(["references", account], () => lenient(() => all()) ?? lenient(byPosition));
}

function pathAt(account, position) {
  return cached(["path", account, position], () => lenient(() => pathOf(referencesOf(account)[position])));
}

// `unlisted` says that Mail withheld some.
function listMailboxes(account) {
  const all = referencesOf(account);
  const entries = (all ?? []).map((_, position) => ({ position, path: pathAt(account, position) })).filter(({ path }) => path);
  return { entries: withTwins(entries), unlisted: entries.length !== all?.length };
}

function namesOfMailboxes(account) {
  return cached(["names", account], () => lenient(() => ownerOf(account).mailboxes.name().map(String), []));
}

const lastPart = (path) => path.split("/").pop().toLowerCase();

function positionsByName(account) {
  const positions = new Map();
  namesOfMailboxes(account).forEach((name, at) => {
    const key = name.toLowerCase();
    if (!positions.has(key)) positions.set(key, []);
    positions.get(key).push(at);
  });
  return positions;
}

// The positions of the mailboxes whose name is the last part of a path, in any case.
function namesakes({ account, path }) {
  return cached(["namesakes", account], () => positionsByName(account)).get(lastPart(path)) ?? [];
}

// On some Macs, nested mailboxes or Gmail's labels do not answer to their path.
function answersToPath(mailbox, { account, path }) {
  return cached(["answers", account, path], () => asText(lenient(() => mailbox.name()))?.toLowerCase() === lastPart(path));
}

// The flat list takes seconds with hundreds of mailboxes, and its references shift. One whose name no other has needs none.
function mailboxByPath(place) {
  if (place.twin || namesakes(place).length !== 1) return null;
  const mailbox = ownerOf(place.account).mailboxes.byName(place.path);
  if (!place.path.includes("/")) return mailbox;
  // The first nested one shows that byName takes a path here, and gives no other mailbox for it.
  return cached(["takes paths", place.account], () => answersToPath(mailbox, place)) ? mailbox : null;
}

// A path can take several events, so the namesakes are asked first. A translated name needs the others.
function listedMailbox(place) {
  const all = referencesOf(place.account) ?? [];
  const among = (positions) => positions.filter((at) => pathAt(place.account, at) === place.path)[place.twin ?? 0];
  const position = among(namesakes(place)) ?? among([...all.keys()]);
  if (position === undefined) throw { errorNumber: -1728, message: "no such mailbox" };
  return all[position];
}

function mailboxAt(place) {
  const mailbox = mailboxByPath(place);
  return mailbox && answersToPath(mailbox, place) ? mailbox : listedMailbox(place);
}

// Gives what read makes of the mailbox, or null. Each path is doubted only after a failure,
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

const slowLookUp = 250;

// Finding an id costs in proportion to the mailbox that is asked, and Mail finds it through any.
// So a read asks the Outbox, which is nearly always empty, if that works here and is quick.
function messageToRead(place, row) {
  const quick = mailApp().outbox.messages.byId(row);
  const isQuick = cached(["outbox", place], () => {
    const began = Date.now();
    return Number(lenient(() => quick.id())) === row && Date.now() - began < slowLookUp;
  });
  return isQuick ? quick : messageAt(place, row);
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
