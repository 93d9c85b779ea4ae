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

// Gives "" for a mailbox at the top, and null where Mail does not tell.
function parentName(mailbox) {
  let name = null;
  fails(() => {
    const parent = mailbox.container();
    name = parent && ["mailbox", "container"].includes(String(parent.class())) ? parent.name() : "";
  });
  return name;
}

// A label at the top of a Gmail account, whose name is its path.
function gmailLabel(mail) {
  const gmailFolders = ["[Gmail]", "[Google Mail]"];
  const account = mail.sentMailbox.mailboxes().find((sent) => gmailFolders.includes(parentName(sent)))?.account();
  const others = [...gmailFolders, ...mail.inbox.mailboxes().map((inbox) => inbox.name())];
  const label = account?.mailboxes().find((mailbox) => !others.includes(mailbox.name()) && parentName(mailbox) === "");
  return label && { account, name: label.name() };
}

probes.set("labels", () => {
  let label = null;
  fails(() => (label = gmailLabel(runningApp("com.apple.mail"))));
  if (label) see("mail.labels", fails(() => label.account.mailboxes.byName(label.name).name()) ? "listed" : "by-name");
});

probes.set("by-id", () => {
  const mail = runningApp("com.apple.mail");
  const { id } = ownDraft(mail);
  see("mail.by-id", fails(() => mail.inbox.mailboxes()[0].messages.byId(id).subject()) ? "mailbox" : "anywhere");
});
