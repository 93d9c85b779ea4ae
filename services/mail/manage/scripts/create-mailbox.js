/* exported main */
/* global mailApp, listMailboxes, mailboxAt, refuse */

// A name that is taken would do nothing or make a twin.
function main({ place, parent, name }) {
  const mail = mailApp();
  if (listMailboxes(place.account).entries.some(({ path }) => path.toLowerCase() === place.path.toLowerCase())) {
    refuse("conflict", "A mailbox with that name has appeared in the meantime.");
  }
  const account = place.account ? mail.accounts.byId(place.account) : mail;
  (parent ? mailboxAt(parent) : account).mailboxes.push(mail.Mailbox({ name }));
  delay(0.5);
}
