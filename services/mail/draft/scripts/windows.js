/* exported windowIds, windowWith, hasSubject, closeWindow, attach, saveWindow */
/* global mailApp, lenient, asText */

// Closed windows stay listed. A guard rests on this list, so a failure is not swallowed.
function windowIds() {
  const all = mailApp().outgoingMessages;
  if (all.length === 0) return [];
  return (lenient(() => all.id()) ?? all().map((each) => each.id())).map(Number);
}

function windowWith(id) {
  return mailApp().outgoingMessages.byId(id);
}

// Mail puts its own word for "Re:" before a subject, and may change the spacing.
function hasSubject(draft, ending) {
  const tight = (text) => text.normalize().replace(/\s/g, "");
  const subject = lenient(() => asText(draft.subject()) ?? "");
  return subject !== null && tight(subject).endsWith(tight(ending));
}

function closeWindow(draft) {
  lenient(() => draft.close({ saving: "no" }));
}

// A file that Mail refuses shows as missing when the draft is read back.
function attach(draft, paths) {
  for (const path of paths ?? []) {
    lenient(() => draft.content.attachments.push(mailApp().Attachment({ fileName: Path(path) })));
    delay(0.3);
  }
}

function saveWindow(draft) {
  delay(0.5);
  draft.save();
  delay(0.5);
}
