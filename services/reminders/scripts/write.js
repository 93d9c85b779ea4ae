/* exported main */
/* global refuse, openStore, commit, dateAt, text, same, setItem, zoneNamed, describeReminder, reminderById */

// A day gets no hour and no zone: hour 0 would be a reminder at midnight.
function makeDate(date) {
  if (!date) return $();
  const wall = new Date(date.wall * 1000);
  const parts = $.NSDateComponents.alloc.init;
  parts.setYear(wall.getUTCFullYear());
  parts.setMonth(wall.getUTCMonth() + 1);
  parts.setDay(wall.getUTCDate());
  if (date.has_time) {
    parts.setHour(wall.getUTCHours());
    parts.setMinute(wall.getUTCMinutes());
    parts.setSecond(wall.getUTCSeconds());
  }
  if (date.zone) parts.setTimeZone(zoneNamed(date.zone));
  return parts;
}

function save(store, reminder, want, set) {
  if (set.includes("start")) reminder.setStartDateComponents(makeDate(want.start));
  if (set.includes("due")) reminder.setDueDateComponents(makeDate(want.due));
  setItem(store, reminder, want, set, zoneNamed(want.due?.zone));
  if (set.includes("priority")) reminder.setPriority(want.priority || 0);
  if (set.includes("completed")) {
    reminder.setCompleted(Boolean(want.completed));
    if (want.completed_at) reminder.setCompletionDate(dateAt(want.completed_at));
  }
  commit((error) => store.saveReminderCommitError(reminder, true, error));
  return text(reminder.calendarItemIdentifier);
}

function main({ id, expect, want, set }) {
  const store = openStore(1);
  const reminder = id ? reminderById(store, id) : $.EKReminder.reminderWithEventStore(store);
  if (!reminder || (expect && !same(describeReminder(reminder).fields, expect))) refuse("conflict", "The reminder changed meanwhile.");
  if (!want) commit((error) => store.removeReminderCommitError(reminder, true, error));
  const savedId = want ? save(store, reminder, want, set || []) : id;
  const stored = reminderById(store, savedId) || (id && reminderById(store, id));
  return stored ? describeReminder(stored) : null;
}
