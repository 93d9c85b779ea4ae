/* global runningApp, TEST_NAME, probes, see, fails, ownDraft */

const Mail = runningApp("com.apple.mail");
const WORDS = "Words of the trial";

// A reference can stand for one of the user's windows, so the trial's are found by their new ids.
// None is saved or sent.
function withWindows(work) {
  const known = Mail.outgoingMessages.id();
  const own = () => {
    const opened = Mail.outgoingMessages.id().filter((id) => !known.includes(id));
    return opened.map((id) => Mail.outgoingMessages.byId(id)).filter((window) => String(window.subject()).includes(TEST_NAME));
  };
  try {
    work(own);
  } finally {
    own().forEach((window) => fails(() => window.close({ saving: "no" })));
  }
}

function takesText(window) {
  window.content = WORDS;
  return String(window.content()).includes(WORDS);
}

probes.set("outgoing", () =>
  withWindows(() => {
    const subjects = [1, 2].map((number) => {
      const pushed = Mail.OutgoingMessage({ subject: `${TEST_NAME} ${number}`, visible: true });
      Mail.outgoingMessages.push(pushed);
      return pushed.subject();
    });
    see("mail.outgoing", subjects[1] === `${TEST_NAME} 2` ? "own" : "other");
  }),
);

probes.set("reply", () =>
  withWindows((own) => {
    Mail.reply(ownDraft(Mail).message, { openingWindow: true });
    const [window] = own();
    if (!window) return;
    let atOnce;
    if (fails(() => (atOnce = takesText(window)))) return see("mail.reply-body", "throws");
    delay(3);
    see("mail.reply-body", atOnce ? "at-once" : takesText(window) ? "late" : "never");
  }),
);

// The draft has one file.
probes.set("forward", () =>
  withWindows((own) => {
    Mail.forward(ownDraft(Mail).message, { openingWindow: true });
    delay(3);
    const [window] = own();
    if (!window) return;
    const hasFile = () => window.content.attachments.length > 0;
    let visible = false;
    fails(() => (visible = hasFile()));
    see("mail.forward-files", visible ? "visible" : "hidden");
    fails(() => visible && takesText(window) && see("mail.forward-body", hasFile() ? "keeps" : "drops"));
  }),
);

probes.set("save", ({ path }) => {
  const { mailAttachments } = ownDraft(Mail).message;
  if (mailAttachments.length > 0) see("mail.attachment-save", fails(() => Mail.save(mailAttachments[0], { in: Path(path) })) ? "fails" : "works");
});

probes.set("move", () => {
  const { id, mailbox, message } = ownDraft(Mail);
  const trash = Mail.trashMailbox.mailboxes().find((one) => one.account.id() === mailbox.account.id());
  if (!trash) return;
  Mail.move(message, { to: trash });
  delay(2);
  const listed = mailbox.messages.length > 0 && mailbox.messages.id().includes(id);
  see("mail.move", !listed ? "clean" : Number(mailbox.messages.byId(id).deletedStatus()) ? "leftover" : "ignored");
});
