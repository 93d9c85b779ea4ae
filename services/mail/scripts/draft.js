/* exported main */
/* global mailApp, lenient, messageAt, refuse */

// What is written before the window of a reply is ready gets lost.
function awaitWindow(draft) {
  for (let tries = 0; tries < 40 && !draft.visible(); tries++) delay(0.25);
  delay(0.75);
}

// A hidden message could not be closed, and Mail would save it again under another id.
function begin(mail, { subject, body, original, forwards, reply_all }) {
  if (!original) {
    const draft = mail.OutgoingMessage({ subject, content: body ?? "", visible: true });
    mail.outgoingMessages.push(draft);
    return draft;
  }
  const message = messageAt(original.place, original.row);
  if ((lenient(() => message.messageId()) ?? "").replace(/^<|>$/g, "") !== original.message_id) {
    refuse("conflict", "The original message has moved or is gone.", "Search for it again.");
  }
  const draft = forwards ? mail.forward(message, { openingWindow: true }) : mail.reply(message, { openingWindow: true, replyToAll: reply_all });
  awaitWindow(draft);
  if (subject) draft.subject = subject;
  if (body !== null) draft.content = body;
  return draft;
}

function address(list, make, recipients) {
  if (!recipients) return;
  const present = list.address().map((known) => String(known).toLowerCase());
  for (const recipient of recipients) {
    if (!present.includes(recipient.address.toLowerCase())) list.push(make(recipient));
  }
}

function main(order) {
  const mail = mailApp();
  const draft = begin(mail, order);
  if (!draft) refuse("not_applied", "Mail did not start the draft.");
  address(draft.toRecipients, (r) => mail.ToRecipient(r), order.to);
  address(draft.ccRecipients, (r) => mail.CcRecipient(r), order.cc);
  address(draft.bccRecipients, (r) => mail.BccRecipient(r), order.bcc);
  draft.sender = order.sender;
  if (order.signature) draft.messageSignature = mail.signatures.byName(order.signature);
  // Writing the body of a forward may have dropped the original's files.
  const kept = order.forwards && order.carried && lenient(() => draft.content.attachments.length, 0) > 0;
  for (const path of [...(kept ? [] : (order.carried ?? [])), ...(order.files ?? [])]) {
    draft.content.attachments.push(mail.Attachment({ fileName: Path(path) }));
    delay(0.3);
  }
  delay(0.5);
  draft.save();
  delay(0.5);
  if (!order.open) draft.close({ saving: "no" });
}
