/* exported main */
/* global mailApp, lenient, asText, asNumber, isFalse, listMailboxes, pathOf, namesOfMailboxes, withTwins */

const unified = { inbox: "inbox", sent: "sentMailbox", drafts: "draftsMailbox", trash: "trashMailbox", junk: "junkMailbox", outbox: "outbox" };

// Only the unified mailboxes tell a role in every language.
function roles(mail) {
  // The Outbox need have no children, and its name can be a translation of its path.
  const found = [asText(lenient(() => mail.outbox.name())), lenient(() => pathOf(mail.outbox())), "Outbox"].map((path) => ({ role: "outbox", account: "", path }));
  for (const [role, term] of Object.entries(unified)) {
    for (const child of lenient(() => mail[term].mailboxes(), [])) {
      found.push({ role, account: asText(lenient(() => child.account.id())), path: lenient(() => pathOf(child)) });
    }
  }
  return found;
}

const manyMailboxes = 50;

// The known paths stand if many mailboxes still have their names, in the same order.
function entriesIfSame(account, paths) {
  if (!(paths?.length > manyMailboxes)) return null;
  const names = namesOfMailboxes(account);
  const isSame = names.length === paths.length && paths.every((path, i) => path.split("/").pop() === names[i]);
  return isSame ? { entries: withTwins(paths.map((path, position) => ({ path, position }))), unlisted: false } : null;
}

function mailboxes(account, owner, known) {
  const { entries, unlisted } = entriesIfSame(account, known[account]) ?? listMailboxes(account);
  const unread = entries.length ? lenient(() => owner.mailboxes.unreadCount(), []) : [];
  return { unlisted, mailboxes: entries.map(({ path, twin, position }) => ({ path, twin, unread: asNumber(unread[position] ?? -1) })) };
}

function describe(account, id, known) {
  return {
    id,
    name: asText(lenient(() => account.name(), id)),
    enabled: !isFalse(lenient(() => account.enabled())),
    addresses: [lenient(() => account.emailAddresses(), [])].flat().filter(Boolean).map(String),
    full_name: asText(lenient(() => account.fullName())),
    type: asText(lenient(() => account.accountType(), "unknown")),
    ...mailboxes(id, account, known),
  };
}

function main(known) {
  const mail = mailApp();
  const ids = lenient(() => mail.accounts.id()) ?? mail.accounts().map((account) => account.id());
  const accounts = ids.map((id) => describe(mail.accounts.byId(id), String(id), known));
  accounts.push({ id: "", name: "On My Mac", enabled: true, ...mailboxes("", mail, known) });
  return { accounts, roles: roles(mail), primary: asText(lenient(() => mail.primaryEmail())) };
}
