/* exported main */
/* global mailApp, lenient, isTrue, isAboutApp, messageAt, hasMessageId, refuse, timeLeft */
/* global windowIds, windowWith, hasSubject, closeWindow, attach, saveWindow */

// After push, the reference can stand for another window, and the user may open one meanwhile.
// A hidden message could not be closed, and Mail would save it again under another id.
function beginNew(mail, { subject, body }) {
  const earlier = windowIds();
  mail.outgoingMessages.push(mail.OutgoingMessage({ subject, content: body ?? "", visible: true }));
  for (let tries = 0; tries < 12; tries++) {
    const opened = windowIds().filter((id) => !earlier.includes(id));
    const drafts = opened.map(windowWith).filter((draft) => hasSubject(draft, subject));
    if (drafts.length === 1) return drafts[0];
    delay(0.25);
  }
  return null;
}

function beginAnswer(mail, { original, forwards, reply_all }) {
  const message = messageAt(original.place, original.row);
  if (!hasMessageId(message, original.message_id)) refuse("conflict", "The original message has moved or is gone.", "Search for it again.");
  const earlier = windowIds();
  const returned = forwards ? mail.forward(message, { openingWindow: true }) : mail.reply(message, { openingWindow: true, replyToAll: reply_all });
  const opened = windowIds().filter((id) => !earlier.includes(id));
  const id = lenient(() => returned && Number(returned.id()));
  if (opened.includes(id)) return windowWith(id);
  // Mail need not list a reply among its outgoing messages.
  if (id !== null && !earlier.includes(id)) return returned;
  return opened.length === 1 ? windowWith(opened[0]) : null;
}

// What is written before the window of a reply is ready gets lost.
function awaitWindow(draft) {
  for (let tries = 0; tries < 40 && timeLeft() > 5000 && !isTrue(lenient(() => draft.visible())); tries++) delay(0.25);
  delay(0.75);
}

function address(list, make, recipients) {
  if (!recipients) return;
  const present = lenient(() => list.address(), []).map((known) => String(known).toLowerCase());
  for (const recipient of recipients.filter((r) => !present.includes(r.address.toLowerCase()))) {
    const pushed = lenient(() => list.push(make(recipient)) ?? true, false);
    if (pushed === false) list.push(mailApp().Recipient(recipient));
  }
}

// Without its subject, recipients or sender the draft could not be found again, so those must work.
// It returns whether Mail's own files are surely gone: scripts may not see them at all.
function fill(mail, draft, order) {
  const countFiles = () => (order.forwards ? lenient(() => draft.content.attachments.length) : null);
  let dropped = !order.forwards;
  if (order.original) {
    awaitWindow(draft);
    if (order.subject) draft.subject = order.subject;
    const had = countFiles();
    if (order.body !== null) lenient(() => (draft.content = order.body));
    if (had > 0 && countFiles() === 0) dropped = true;
  }
  address(draft.toRecipients, (r) => mail.ToRecipient(r), order.to);
  address(draft.ccRecipients, (r) => mail.CcRecipient(r), order.cc);
  address(draft.bccRecipients, (r) => mail.BccRecipient(r), order.bcc);
  draft.sender = order.sender;
  if (order.signature) lenient(() => (draft.messageSignature = mail.signatures.byName(order.signature)));
  if (dropped) attach(draft, order.carried);
  attach(draft, order.files);
  return dropped;
}

// It returns the window's id if the caller has to count the saved files and finish the draft.
function main(order) {
  const mail = mailApp();
  const draft = order.original ? beginAnswer(mail, order) : beginNew(mail, order);
  if (!draft) refuse("not_applied", "Mail opened no window that Kairos could tell as its own, so nothing was saved.", "Close any stray message window in Mail, and call again.");
  let saving = false;
  try {
    const dropped = fill(mail, draft, order);
    const unfinished = order.carried && !dropped ? lenient(() => Number(draft.id())) : null;
    saving = true;
    saveWindow(draft);
    if (unfinished === null && !order.open) closeWindow(draft);
    return unfinished;
  } catch (error) {
    if (isAboutApp(error)) throw error;
    closeWindow(draft);
    if (saving) throw error;
    return refuse("not_applied", `Mail refused the draft's subject, sender or recipients (error ${Number(error.errorNumber ?? -2700)}), so nothing was saved.`, "Write it in Mail.");
  }
}
