/* exported mailApp, lenient, listMailboxes, pathOf, mailboxAt, messageAt */
/* global runningApp */

let application = null;

function mailApp() {
  return (application ??= runningApp("com.apple.mail"));
}

// Any property can fail by itself. Errors that are about Mail as a whole are never swallowed.
function lenient(read, otherwise = null) {
  try {
    return read() ?? otherwise;
  } catch (error) {
    if ([-1700, -1708, -1719, -1728, -10000].includes(error.errorNumber)) return otherwise;
    throw error;
  }
}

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
  const text = Automation.getDisplayString(mailbox);
  const steps = text.match(/mailboxes\.byName\("(?:[^"\\]|\\.)*"\)/g);
  try {
    if (steps) return steps.map((step) => JSON.parse(step.slice("mailboxes.byName(".length, -1))).join("/");
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  return climb(mailbox);
}

const listings = new Map();

// Mailboxes have no id and byName picks among namesakes, so references come from the flat
// list. The account "" stands for the local ones.
function listMailboxes(account) {
  if (!listings.has(account)) {
    const owner = account ? mailApp().accounts.byId(account) : mailApp();
    const seen = new Map();
    const entries = lenient(() => owner.mailboxes(), []).map((mailbox) => {
      const path = pathOf(mailbox);
      seen.set(path, (seen.get(path) ?? -1) + 1);
      return { mailbox, path, twin: seen.get(path) };
    });
    listings.set(account, entries);
  }
  return listings.get(account);
}

function mailboxAt(place) {
  const entry = listMailboxes(place.account).find((e) => e.path === place.path && e.twin === (place.twin ?? 0));
  if (!entry) throw { errorNumber: -1728, message: "no such mailbox" };
  return entry.mailbox;
}

function messageAt(place, row) {
  return mailboxAt(place).messages.byId(row);
}
