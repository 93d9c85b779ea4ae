/* exported main */
/* global REMINDERS, openStore, refuse, isNil, text, send, save, hashtagsOf, openKit, findInKit, describeExtras */

function contextOf(change, selector, what) {
  const context = send(change, selector);
  return isNil(context) ? refuse("not_applied", `This account has no ${what}.`) : context;
}

// Removing a tag and adding it again would make it anew, so only what differs is touched.
function main({ uid, flagged, add, remove }) {
  const store = openStore(REMINDERS);
  save(uid, (change, reminder) => {
    if (flagged !== undefined) send(contextOf(change, "flaggedContext", "flags"), "setFlagged:", flagged ? 1 : 0);
    if (!add && !remove) return;
    const context = contextOf(change, "hashtagContext", "tags");
    const present = new Map(hashtagsOf(reminder).map((tag) => [text(send(tag, "name")), tag]));
    for (const name of remove || []) if (present.has(name)) send(context, "removeHashtag:", present.get(name));
    for (const name of add || []) if (!present.has(name)) send(context, "addHashtagWithType:name:", 0, name);
  });
  const kit = openKit();
  return describeExtras(store, kit, findInKit(kit, [uid])[0]);
}
