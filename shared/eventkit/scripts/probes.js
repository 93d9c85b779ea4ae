/* exported openStore, dateAt, startOf, eventsIn, onlyCalendar, isNil */
/* global refuse, timeLeft, TEST_NAME, probes, see */

ObjC.import("EventKit");
ObjC.import("CoreLocation");

const isNil = (value) => value === undefined || value === null || value.isNil();
const itemsOf = (array) => (isNil(array) ? [] : ObjC.unwrap(array));
const dateAt = (seconds) => $.NSDate.dateWithTimeIntervalSince1970(seconds);
const secondsOf = (date) => (isNil(date) ? 0 : Math.floor(date.timeIntervalSince1970));
const startOf = (event) => secondsOf(event.startDate);
const openStore = () => $.EKEventStore.alloc.init;

// The test's own calendar or list, in an array as EventKit's searches take it.
function onlyCalendar(store, id) {
  const calendar = store.calendarWithIdentifier(id);
  if (isNil(calendar) || ObjC.unwrap(calendar.title) !== TEST_NAME) refuse("not_allowed", "That is not the self-test's calendar or list.");
  const array = $.NSMutableArray.alloc.init;
  array.addObject(calendar);
  return array;
}

// The events with this title, earliest first. The test's lie within four years from now.
function eventsIn(store, id, title, from = Date.now() / 1000, to = from + 1400 * 86400) {
  const predicate = store.predicateForEventsWithStartDateEndDateCalendars(dateAt(from), dateAt(to), onlyCalendar(store, id));
  const titled = itemsOf(store.eventsMatchingPredicate(predicate)).filter((event) => ObjC.unwrap(event.title) === title);
  return titled.sort((a, b) => startOf(a) - startOf(b));
}

// On some Macs this ends the process, which is the answer.
probes.set("coordinates", () => {
  const { latitude } = $.CLLocation.alloc.initWithLatitudeLongitude(38.7, -9.1).coordinate;
  if (Math.abs(latitude - 38.7) < 0.001) see("eventkit.coordinates", "work");
});

// A weekly series, as it was made.
probes.set("series", ({ id }) => {
  const store = openStore();
  const [first] = eventsIn(store, id, "Probe");
  const end = secondsOf(first.endDate);
  see("eventkit.booleans", typeof first.hasRecurrenceRules);
  see("eventkit.boundary", eventsIn(store, id, "Probe", end, end + 3600).length ? "closed" : "open");
  see("eventkit.rules", itemsOf(itemsOf(first.recurrenceRules)[0].daysOfTheWeek).length ? "rewritten" : "as-given");
});

// That series, once its first occurrence was moved by an hour.
probes.set("moved", ({ id }) => {
  const store = openStore();
  const [moved, regular] = eventsIn(store, id, "Probe");
  const seriesId = ObjC.unwrap(regular.eventIdentifier);
  see("eventkit.detached_id", ObjC.unwrap(moved.eventIdentifier) === seriesId ? "same" : "suffixed");
  see("eventkit.original_start", secondsOf(moved.originalStartDate) ? "readable" : "missing");
  const found = store.eventWithIdentifier(seriesId);
  see("eventkit.first_changed", isNil(found) ? "nil" : startOf(found) < startOf(moved) ? "original" : "visible");
});

// A list that holds only a reminder without a date.
probes.set("undated", ({ id }) => {
  const store = openStore();
  const predicate = store.predicateForIncompleteRemindersWithDueDateStartingEndingCalendars(dateAt(86400), dateAt(2 * 86400), onlyCalendar(store, id));
  let count = -1;
  store.fetchRemindersMatchingPredicateCompletion(predicate, (found) => (count = itemsOf(found).length));
  while (count < 0 && timeLeft() > 0) $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0.02));
  if (count >= 0) see("eventkit.undated", count ? "included" : "omitted");
});

// A repeating reminder that was just completed.
probes.set("completed", ({ id }) => {
  see("eventkit.completed_instance", Number(openStore().calendarItemWithIdentifier(id).isCompleted) ? "original" : "copy");
});
