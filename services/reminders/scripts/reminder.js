/* exported describeDate, describeReminder, reminderById */
/* global text, seconds, isNil, zoneNamed, describeItem, flag, is */

// Week fields are left aside. An unset part is a huge number, so only 0 to 23 is an hour.
function describeDate(parts, midnightIsDay) {
  if (isNil(parts)) return undefined;
  const ifSet = (value, most) => (Number(value) >= 0 && Number(value) <= most ? Number(value) : null);
  const [year, month, day, hour] = [ifSet(parts.year, 9999), ifSet(parts.month, 12), ifSet(parts.day, 31), ifSet(parts.hour, 23)];
  if (!year || !month || !day) return undefined;
  const midnight = new Date(0).setUTCFullYear(year, month - 1, day) / 1000;
  const time = hour * 3600 + ifSet(parts.minute, 59) * 60 + ifSet(parts.second, 59);
  const zone = isNil(parts.timeZone) ? "" : text(parts.timeZone.name);
  if (hour === null || (midnightIsDay && !zone && time === 0)) return { wall: midnight };
  return { wall: midnight + time, has_time: true, zone };
}

function describeReminder(reminder) {
  const unread = [];
  const due = describeDate(reminder.dueDateComponents, false);
  return {
    id: text(reminder.calendarItemIdentifier),
    uid: text(reminder.calendarItemExternalIdentifier),
    modified: seconds(reminder.lastModifiedDate),
    fields: Object.assign(describeItem(reminder, zoneNamed(due?.zone), unread), {
      due,
      // EventKit stores a start day as floating midnight.
      start: describeDate(reminder.startDateComponents, true),
      priority: Number(reminder.priority),
      completed: is(reminder, "isCompleted", "completed"),
      completed_at: seconds(reminder.completionDate),
    }),
    unread,
  };
}

// The id of an event would give that event.
function reminderById(store, id) {
  const item = store.calendarItemWithIdentifier(id);
  return !isNil(item) && flag(item.isKindOfClass($.EKReminder)) ? item : null;
}
