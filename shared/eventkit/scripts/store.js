/* exported openStore, text, seconds, dateAt, itemsOf, arrayOf, isNil, commit, accessStatus, flag, is, put */
/* exported EVENTS, REMINDERS, listCalendars, calendarById, eventsBetween, fetchReminders */
/* global refuse, timeLeft */

ObjC.import("EventKit");

// EventKit's entity types.
const EVENTS = 0;
const REMINDERS = 1;

const FULL_ACCESS = 3;

// nil is a truthy wrapper, and an unset property can also be undefined.
function isNil(value) {
  return value === undefined || value === null || (typeof value.isNil === "function" && flag(value.isNil()));
}

function text(value) {
  return isNil(value) ? "" : String(ObjC.unwrap(value) ?? "");
}

// A BOOL can arrive as 0 or 1.
function flag(value) {
  return Boolean(Number(value));
}

// Reads a BOOL by its getter, such as isAllDay, or else by its property, such as allDay.
// Published JXA scripts use both forms, and no source says that each works for every property.
function is(object, getter, property) {
  try {
    const value = object[getter];
    if (value !== undefined) return flag(value);
  } catch {
    // The property is tried next.
  }
  const value = object[property];
  if (value === undefined) throw new Error(`${getter} cannot be read`);
  return flag(value);
}

// Calls a setter, or else assigns to its property, for the same reason.
function put(object, setter, property, value) {
  try {
    object[setter](value);
  } catch {
    object[property] = value;
  }
}

function seconds(date) {
  return isNil(date) ? 0 : Math.floor(Number(date.timeIntervalSince1970));
}

function dateAt(epochSeconds) {
  return $.NSDate.dateWithTimeIntervalSince1970(epochSeconds);
}

// The items stay Objective-C objects.
function itemsOf(array) {
  if (isNil(array)) return [];
  const items = ObjC.unwrap(array);
  return Array.isArray(items) ? items : Array.from({ length: Number(array.count) }, (_, at) => array.objectAtIndex(at));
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
  ][status] || ["is limited", settings];
  return refuse("permission_needed", `Kairos' access to ${what} ${why}.`, fix);
}

// Calls save with a place for its NSError. Ref() would crash osascript. A failure without an
// error means that there was nothing to save.
function commit(save) {
  const error = $();
  if (flag(save(error)) || isNil(error)) return;
  const code = `${text(error.domain)} ${Number(error.code)}`;
  const known = {
    "EKErrorDomain 6": "The calendar or list is read-only.",
    "EKErrorDomain 7": "The event lasts longer than the time between its repeats.",
    "EKErrorDomain 8": "An alert lies further ahead than the time between the repeats.",
    "EKErrorDomain 10": "The start collides with another occurrence.",
    "EKErrorDomain 17": "The account does not let calendars or lists be added or deleted.",
    "EKErrorDomain 21": "The account does not take alerts for arriving or leaving.",
    "EKErrorDomain 24": "The account does not take this kind of item.",
    "EKErrorDomain 25": "The account does not take this kind of item.",
    "com.apple.reminderkit -3002": "A reminder cannot be moved to or from a shared list.",
  };
  const why = known[code] || "EventKit refused the change.";
  refuse("not_applied", `${why} Nothing is changed (${code}).`, "Correct that, or make the change in the app.");
}

function listCalendars(store, entity) {
  const defaultCalendar = entity === EVENTS ? store.defaultCalendarForNewEvents : store.defaultCalendarForNewReminders;
  const defaultId = isNil(defaultCalendar) ? "" : text(defaultCalendar.calendarIdentifier);
  return itemsOf(store.calendarsForEntityType(entity)).map((calendar) => ({
    id: text(calendar.calendarIdentifier),
    name: text(calendar.title),
    account: isNil(calendar.source) ? "" : text(calendar.source.title),
    account_id: isNil(calendar.source) ? "" : text(calendar.source.sourceIdentifier),
    writable: flag(calendar.allowsContentModifications),
    is_default: text(calendar.calendarIdentifier) === defaultId,
    immutable: is(calendar, "isImmutable", "immutable"),
    birthdays: Number(calendar.type) === 4,
    availabilities: Number(calendar.supportedEventAvailabilities),
  }));
}

function calendarById(store, id) {
  const calendar = store.calendarWithIdentifier(id);
  return isNil(calendar) ? refuse("conflict", "The calendar or list is gone.") : calendar;
}

// EventKit cuts a range to four years, so it is asked in pieces. Events at a seam come twice.
function eventsBetween(store, from, to, calendar) {
  const piece = 1400 * 86400;
  const calendars = isNil(calendar) ? $() : arrayOf([calendar]);
  let events = [];
  for (let start = from; start < to; start += piece) {
    const end = Math.min(start + piece + 1, to);
    const predicate = store.predicateForEventsWithStartDateEndDateCalendars(dateAt(start), dateAt(end), calendars);
    events = events.concat(itemsOf(store.eventsMatchingPredicate(predicate)));
  }
  return events;
}

// The block is called only while the run loop turns.
function fetchReminders(store, predicate) {
  let found;
  let done = false;
  store.fetchRemindersMatchingPredicateCompletion(predicate, (reminders) => {
    found = reminders;
    done = true;
  });
  while (!done) {
    if (timeLeft() <= 0) throw { errorNumber: -1712, message: "no answer" };
    $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0.02));
  }
  return itemsOf(found);
}
