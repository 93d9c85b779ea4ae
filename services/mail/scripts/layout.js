/* exported main */
/* global mailApp, lenient, listMailboxes, pathOf */

const unified = { inbox: "inbox", sent: "sentMailbox", drafts: "draftsMailbox", trash: "trashMailbox", junk: "junkMailbox" };

// Only the unified mailboxes tell a role in every language.
function roles(mail) {
  const found = [{ role: "outbox", account: "", path: lenient(() => mail.outbox.name(), "") }];
  for (const [role, term] of Object.entries(unified)) {
    for (const child of lenient(() => mail[term].mailboxes(), [])) {
      found.push({ role, account: lenient(() => child.account.id(), ""), path: pathOf(child) });
    }
  }
  return found;
}

function mailboxes(account, owner) {
  const entries = listMailboxes(account);
  const unread = entries.length ? lenient(() => owner.mailboxes.unreadCount(), []) : [];
  return entries.map(({ path, twin }, i) => ({ path, twin, unread: unread[i] ?? -1 }));
}

function main() {
  const mail = mailApp();
  const accounts = mail.accounts.id().map((id) => {
    const account = mail.accounts.byId(id);
    return {
      id,
      name: account.name(),
      enabled: account.enabled(),
      addresses: lenient(() => account.emailAddresses(), []),
      full_name: lenient(() => account.fullName(), ""),
      type: String(lenient(() => account.accountType(), "unknown")),
      mailboxes: mailboxes(id, account),
    };
  });
  accounts.push({ id: "", name: "On My Mac", enabled: true, mailboxes: mailboxes("", mail) });
  return { accounts, roles: roles(mail), primary: lenient(() => mail.primaryEmail(), "") };
}
