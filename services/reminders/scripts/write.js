/* exported main */
/* global REMINDERS, refuse, openStore, commit, dateAt, text, same, setItem, zoneNamed, describeReminder, reminderById, put */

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

// EventKit gives a new due date the zone of the start, and copies it into an empty start.
// So the start is cleared first, and written last.
function setDates(reminder, { due, start }) {
  put(reminder, "setStartDateComponents", "startDateComponents", $());
  put(reminder, "setDueDateComponents", "dueDateComponents", makeDate(due));
  put(reminder, "setStartDateComponents", "startDateComponents", makeDate(start));
}

function save(store, reminder, want, set) {
  const redates = set.includes("start") || set.includes("due");
  if (redates) setDates(reminder, want);
  // New dates can cost alarms, so those are written again.
  setItem(store, reminder, want, redates && want.alarms ? [...set, "alarms"] : set, zoneNamed(want.due?.zone));
  if (set.includes("priority")) reminder.setPriority(want.priority || 0);
  if (set.includes("completed")) {
    reminder.setCompleted(Boolean(want.completed));
    if (want.completed_at) reminder.setCompletionDate(dateAt(want.completed_at));
  }
  commit((error) => store.saveReminderCommitError(reminder, true, error));
  return text(reminder.calendarItemIdentifier);
}

function write(store, { id, expect, want, set }) {
  const reminder = id ? reminderById(store, id) : $.EKReminder.reminderWithEventStore(store);
  if (!reminder || (expect && !same(describeReminder(reminder).fields, expect))) refuse("conflict", "The reminder changed meanwhile.");
  if (!want) commit((error) => store.removeReminderCommitError(reminder, true, error));
  const savedId = want ? save(store, reminder, want, set || []) : id;
  const stored = reminderById(store, savedId) || (id && reminderById(store, id));
  return stored ? describeReminder(stored) : null;
}

// A write that is refused has changed nothing, and does not stop the others.
function main(writes) {
  const store = openStore(REMINDERS);
  const answers = writes.map((one) => {
    try {
      return { stored: write(store, one) };
    } catch (error) {
      if (!error.refused) throw error;
      return { refused: error.refused };
    }
  });
  if (answers.length && answers.every((answer) => answer.refused)) throw answers[0];
  return answers;
}
