/* exported ownDraft */
/* global refuse, runningApp, TEST_NAME, probes, see, fails, priceColumn, priceEvent */

// The newest draft with the test's subject, and its mailbox.
function ownDraft(mail) {
  const drafts = mail.draftsMailbox.mailboxes().flatMap((mailbox) => {
    if (mailbox.messages.length === 0) return [];
    const subjects = mailbox.messages.subject();
    return mailbox.messages.id().flatMap((id, row) => (subjects[row] === TEST_NAME ? [{ id, mailbox, message: mailbox.messages.byId(id) }] : []));
  });
  const [newest] = drafts.sort((a, b) => b.id - a.id);
  return newest && newest.message.subject() === TEST_NAME ? newest : refuse("not_found", "The self-test's draft is not in Drafts.");
}

probes.set("app", () => {
  const mail = runningApp("com.apple.mail");
  priceEvent(() => mail.accounts.length);
  const [inbox] = mail.inbox.mailboxes();
  const outbox = mail.outbox.name();
  see("mail.outbox-name", outbox === "Outbox" || mail.mailboxes().some((local) => local.name() === outbox) ? "path" : "translated");
  if (!inbox) return;
  see("mail.paths", Automation.getDisplayString(inbox).includes("mailboxes.byName(") ? "shown" : "hidden");
  const price = priceColumn("a column, for each message", inbox.messages, "dateReceived");
  if (inbox.messages.length >= 2000) see("mail.columns", price > 0.2 ? "slow" : "normal");
});

// The name of the mailbox around this one, or null.
function parentName(mailbox) {
  const isNested = () => ["mailbox", "container"].includes(String(mailbox.container().class()));
  return !fails(isNested) && isNested() ? mailbox.container().name() : null;
}

probes.set("labels", () => {
  const gmailFolders = ["[Gmail]", "[Google Mail]"];
  const allSent = runningApp("com.apple.mail").sentMailbox.mailboxes();
  const account = allSent.find((sent) => gmailFolders.includes(parentName(sent)))?.account();
  const isLabel = (mailbox) => !["INBOX", ...gmailFolders].includes(mailbox.name()) && parentName(mailbox) === null;
  const label = account?.mailboxes().find(isLabel);
  if (label) see("mail.labels", fails(() => account.mailboxes.byName(label.name()).name()) ? "listed" : "by-name");
});

probes.set("by-id", () => {
  const mail = runningApp("com.apple.mail");
  const { id } = ownDraft(mail);
  see("mail.by-id", fails(() => mail.inbox.mailboxes()[0].messages.byId(id).subject()) ? "mailbox" : "anywhere");
});
