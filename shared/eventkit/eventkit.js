/* exported openStore, text, seconds, dateAt, itemsOf, arrayOf, isNil, commit, listCalendars, requestAccess */
/* global refuse, timeLeft */

ObjC.import("EventKit");

const FULL_ACCESS = 3;

// nil is a truthy wrapper, and an unset property can also be undefined.
function isNil(value) {
  return value === undefined || value === null || value.isNil();
}

function text(value) {
  return isNil(value) ? "" : ObjC.unwrap(value);
}

function seconds(date) {
  return isNil(date) ? 0 : Math.floor(date.timeIntervalSince1970);
}

function dateAt(epochSeconds) {
  return $.NSDate.dateWithTimeIntervalSince1970(epochSeconds);
}

function itemsOf(array) {
  const items = [];
  const count = isNil(array) ? 0 : Number(array.count);
  for (let i = 0; i < count; i++) items.push(array.objectAtIndex(i));
  return items;
}

function arrayOf(items) {
  const array = $.NSMutableArray.alloc.init;
  items.forEach((item) => array.addObject(item));
  return array;
}

function accessStatus(entity) {
  return Number($.EKEventStore.authorizationStatusForEntityType(entity));
}

// Without full access EventKit answers with nothing, which would read as a free week.
function openStore(entity) {
  const status = accessStatus(entity);
  if (status === FULL_ACCESS) return $.EKEventStore.alloc.init;
  const what = ["Calendars", "Reminders"][entity];
  const settings = `Give Kairos full access in System Settings > Privacy & Security > ${what}.`;
  const [why, fix] = [
    ["has not been asked for yet", "Run `kairos install` and answer the prompt."],
    ["is restricted by a policy of this Mac", "Ask whoever manages this Mac."],
    ["is denied", settings],
    [],
    ["is write-only", settings],
  ][status];
  return refuse("permission_needed", `Kairos' access to ${what} ${why}.`, fix);
}

// The request's block is never called under osascript, so the status is polled.
function requestAccess(entity) {
  const before = accessStatus(entity);
  if (before === 0 || before === 4) {
    const store = $.EKEventStore.alloc.init;
    if (entity === 0) store.requestFullAccessToEventsWithCompletion(() => {});
    else store.requestFullAccessToRemindersWithCompletion(() => {});
    while (accessStatus(entity) === before && timeLeft() > 0) {
      $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0.25));
    }
  }
  return accessStatus(entity);
}

// Calls save with a place for its NSError. Ref() would crash osascript.
function commit(save) {
  const error = $();
  if (save(error) || isNil(error)) return;
  refuse("not_applied", `EventKit refused the change (${text(error.domain)} ${Number(error.code)}).`);
}

function listCalendars(store, entity) {
  const usual = entity === 0 ? store.defaultCalendarForNewEvents : store.defaultCalendarForNewReminders;
  const usualId = isNil(usual) ? "" : text(usual.calendarIdentifier);
  return itemsOf(store.calendarsForEntityType(entity)).map((calendar) => ({
    id: text(calendar.calendarIdentifier),
    name: text(calendar.title),
    account: text(calendar.source.title),
    writable: calendar.allowsContentModifications,
    is_default: text(calendar.calendarIdentifier) === usualId,
  }));
}
