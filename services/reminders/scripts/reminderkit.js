/* exported openKit, findInKit, send, save, describeExtras, hashtagsOf, awaitAnswer */
/* global refuse, isNil, text, flag, arrayOf, itemsOf */

// ReminderKit is private, so any class or selector can be gone after an update of macOS.
function lacks(what) {
  refuse("unsupported", `This Mac's ReminderKit lacks ${what}.`, "Leave out flags, tags and subtasks, or run `kairos install --reminder-extras off`.");
}

// Sends a selector such as "updateReminder:" once the object has said that it knows it.
function send(object, selector, ...values) {
  if (isNil(object) || !flag(object.respondsToSelector(selector))) lacks(selector);
  const name = selector.replace(/:(.?)/g, (_, first) => first.toUpperCase());
  return values.length ? object[name](...values) : object[name];
}

function classNamed(name) {
  const found = $.NSClassFromString(name);
  return isNil(found) ? lacks(name) : found;
}

// A store may keep what it has fetched, so each look at a change takes a new one.
function openKit() {
  const bundle = $.NSBundle.bundleWithPath("/System/Library/PrivateFrameworks/ReminderKit.framework");
  if (isNil(bundle) || !flag(bundle.load)) lacks("its framework");
  return classNamed("REMStore").alloc.init;
}

// EventKit and ReminderKit can take 2 s to show what the other has made.
function awaitAnswer(look) {
  let answer = look();
  for (let tries = 0; !answer && tries < 16; tries++) {
    $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0.25));
    answer = look();
  }
  return answer;
}

// Gives a reminder or null for each of EventKit's external identifiers.
function findInKit(kit, uids) {
  if (!uids.length) return [];
  const found = send(kit, "fetchRemindersWithDACalendarItemUniqueIdentifiers:inList:error:", arrayOf(uids.map((uid) => $(uid))), $(), $());
  return uids.map((uid) => (isNil(found) ? null : found.objectForKey(uid))).map((one) => (isNil(one) ? null : one));
}

function hashtagsOf(reminder) {
  const set = send(send(reminder, "storage"), "hashtags");
  return isNil(set) ? [] : itemsOf(send(set, "allObjects"));
}

function describeParent(store, kit, objectId) {
  if (isNil(objectId)) return undefined;
  const parent = send(kit, "fetchReminderWithObjectID:error:", objectId, $());
  if (isNil(parent)) return undefined;
  const uid = text(send(parent, "daCalendarItemUniqueIdentifier"));
  const [item] = itemsOf(store.calendarItemsWithExternalIdentifier(uid));
  return item && { id: text(item.calendarItemIdentifier), uid, title: text(item.title) };
}

function describeExtras(store, kit, reminder) {
  if (!reminder) return null;
  const storage = send(reminder, "storage");
  return {
    flagged: flag(send(storage, "flagged")),
    tags: hashtagsOf(reminder).map((tag) => text(send(tag, "name"))).sort(),
    parent: describeParent(store, kit, send(storage, "parentReminderID")),
  };
}

// Lets edit change a reminder through its change item, and saves that.
function save(uid, edit) {
  const look = () => {
    const kit = openKit();
    const [reminder] = findInKit(kit, [uid]);
    return reminder && { kit, reminder };
  };
  const found = awaitAnswer(look) || refuse("not_applied", "ReminderKit does not show this reminder. Its account may have no flags, tags or subtasks.");
  const request = send(classNamed("REMSaveRequest").alloc, "initWithStore:", found.kit);
  edit(send(request, "updateReminder:", found.reminder), found.reminder, request);
  const error = $();
  if (flag(send(request, "saveSynchronouslyWithError:", error))) return;
  refuse("not_applied", `ReminderKit refused the change (${isNil(error) ? "no error" : Number(error.code)}).`, "Make the change in Reminders.");
}
