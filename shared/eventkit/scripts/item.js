/* exported toWall, fromWall, zoneNamed, describePlace, makePlace, describeItem, setItem, coordinatesOf, same, tryRead, describeAll */
/* global refuse, text, seconds, dateAt, itemsOf, arrayOf, isNil, calendarById, flag, put */

ObjC.import("CoreLocation");

// A wall time is what a zone's clocks show, in seconds as if that were UTC.
function toWall(epoch, zone) {
  return epoch + Number(zone.secondsFromGMTForDate(dateAt(epoch)));
}

// A repeated wall time gives the earlier moment, and a skipped one the moment after the gap.
function fromWall(wall, zone) {
  const [before, after] = [wall - 86400, wall + 86400].map((near) => wall - (toWall(near, zone) - near));
  return toWall(before, zone) !== wall && toWall(after, zone) === wall ? after : before;
}

// Floating items follow the Mac's zone.
function zoneNamed(name) {
  const zone = name ? $.NSTimeZone.timeZoneWithName(name) : $.NSTimeZone.defaultTimeZone;
  return isNil(zone) ? refuse("invalid_input", "macOS does not know this time zone.") : zone;
}

// Go leaves out what is empty, and adds coordinates that only coordinatesOf reads.
function same(a, b) {
  if (typeof (a || b || "") !== "object") return (a || "") === (b || "");
  return Object.keys({ ...a, ...b }).every((key) => key === "coordinates" || same((a || {})[key], (b || {})[key]));
}

function describePlace(place) {
  if (isNil(place)) return {};
  const pinned = !isNil(place.geoLocation);
  return { title: text(place.title), pinned, radius: pinned ? Number(place.radius) : 0 };
}

function makePlace({ title, coordinates, radius }) {
  const place = $.EKStructuredLocation.locationWithTitle(title || "");
  if (coordinates) {
    place.setGeoLocation($.CLLocation.alloc.initWithLatitudeLongitude(coordinates[0], coordinates[1]));
    place.setRadius(radius || 0);
  }
  return place;
}

// Reading a struct may crash the bridge, so this runs in a script of its own.
function coordinatesOf(item, place) {
  return [place, ...alarmsOf(item).map(({ alarm }) => alarm.structuredLocation)].map((one) => {
    if (isNil(one) || isNil(one.geoLocation)) return null;
    const { latitude, longitude } = one.geoLocation.coordinate;
    return [Number(latitude), Number(longitude)];
  });
}

function describeAlarm(alarm) {
  const at = seconds(alarm.absoluteDate);
  return {
    at,
    offset: at ? 0 : Math.round(Number(alarm.relativeOffset)),
    proximity: Number(alarm.proximity),
    place: describePlace(alarm.structuredLocation),
    email: text(alarm.emailAddress),
    sound: text(alarm.soundName),
    opens_url: Number(alarm.type) === 2,
  };
}

// Sorted, since EventKit gives alarms in no set order.
function alarmsOf(item) {
  if (!flag(item.hasAlarms)) return [];
  const alarms = itemsOf(item.alarms).map((alarm) => ({ alarm, described: describeAlarm(alarm) }));
  const key = ({ described }) => JSON.stringify(described);
  return alarms.sort((a, b) => (key(a) > key(b)) - (key(a) < key(b)));
}

function makeAlarm({ at, offset, proximity, place, email, sound }) {
  const alarm = at ? $.EKAlarm.alarmWithAbsoluteDate(dateAt(at)) : $.EKAlarm.alarmWithRelativeOffset(offset || 0);
  if (place) alarm.setStructuredLocation(makePlace(place));
  if (proximity) alarm.setProximity(proximity);
  if (email) alarm.setEmailAddress(email);
  if (sound) alarm.setSoundName(sound);
  return alarm;
}

// An alarm that stays is not made anew, so it keeps what a script cannot read or write.
function setAlarms(item, wanted) {
  const present = alarmsOf(item);
  const alarms = wanted.map((want) => {
    const at = want.place?.coordinates ? -1 : present.findIndex(({ described }) => same(described, want));
    return at < 0 ? makeAlarm(want) : present.splice(at, 1)[0].alarm;
  });
  put(item, "setAlarms", "alarms", alarms.length ? arrayOf(alarms) : $());
}

function describeRule(rule, zone) {
  const numbers = (array) => itemsOf(array).map((number) => Number(number.integerValue));
  const end = rule.recurrenceEnd;
  return {
    frequency: Number(rule.frequency),
    interval: Number(rule.interval),
    weekdays: itemsOf(rule.daysOfTheWeek).map((day) => ({ day: Number(day.dayOfTheWeek), week: Number(day.weekNumber) })),
    month_days: numbers(rule.daysOfTheMonth),
    months: numbers(rule.monthsOfTheYear),
    weeks: numbers(rule.weeksOfTheYear),
    year_days: numbers(rule.daysOfTheYear),
    positions: numbers(rule.setPositions),
    week_start: Number(rule.firstDayOfTheWeek),
    count: isNil(end) ? 0 : Number(end.occurrenceCount),
    until: isNil(end) || isNil(end.endDate) ? 0 : toWall(seconds(end.endDate), zone),
  };
}

function makeRule(rule, zone) {
  const numbers = (list) => (list ? arrayOf(list.map((number) => $.NSNumber.numberWithInteger(number))) : $());
  const weekday = ({ day, week }) => $.EKRecurrenceDayOfWeek.dayOfWeekWeekNumber(day, week || 0);
  let end = $();
  if (rule.count) end = $.EKRecurrenceEnd.recurrenceEndWithOccurrenceCount(rule.count);
  if (rule.until) end = $.EKRecurrenceEnd.recurrenceEndWithEndDate(dateAt(fromWall(rule.until, zone)));
  return $.EKRecurrenceRule.alloc.initRecurrenceWithFrequencyIntervalDaysOfTheWeekDaysOfTheMonthMonthsOfTheYearWeeksOfTheYearDaysOfTheYearSetPositionsEnd(
    rule.frequency,
    rule.interval,
    rule.weekdays ? arrayOf(rule.weekdays.map(weekday)) : $(),
    numbers(rule.month_days),
    numbers(rule.months),
    numbers(rule.weeks),
    numbers(rule.year_days),
    numbers(rule.positions),
    end,
  );
}

// Reads a field that an item can be shown without. If that fails, name is added to unread.
function tryRead(unread, name, read) {
  try {
    return read();
  } catch {
    unread.push(name);
    return undefined;
  }
}

// To describe an item is to read all its fields into a plain object for Go. This describes those that
// pass. One that cannot be read is kept with only its calendar, so that Go can count it.
function describeAll(items, passes, describe) {
  const described = [];
  for (const item of items) {
    if (tryRead([], "", () => passes(item)) === false) continue;
    const unread = [];
    const one = tryRead(unread, "item", () => describe(item));
    described.push(one || { unread, fields: { calendar_id: tryRead([], "", () => text(item.calendar.calendarIdentifier)) } });
  }
  return described;
}

function describeURL(url) {
  return isNil(url) ? "" : text(url.absoluteString);
}

function describeItem(item, zone, unread) {
  return {
    calendar_id: text(item.calendar.calendarIdentifier),
    title: text(item.title),
    notes: tryRead(unread, "notes", () => text(item.notes)),
    url: tryRead(unread, "url", () => describeURL(item.URL)),
    alarms: tryRead(unread, "alerts", () => alarmsOf(item).map(({ described }) => described)),
    rules: tryRead(unread, "repeat", () => itemsOf(item.recurrenceRules).map((rule) => describeRule(rule, zone))),
  };
}

// No published script calls the setter, so if it fails the rules are added one by one.
function setRules(item, rules) {
  try {
    put(item, "setRecurrenceRules", "recurrenceRules", rules.length ? arrayOf(rules) : $());
  } catch {
    itemsOf(item.recurrenceRules).forEach((rule) => item.removeRecurrenceRule(rule));
    rules.forEach((rule) => item.addRecurrenceRule(rule));
  }
}

// Sets only the named fields.
function setItem(store, item, want, names, zone) {
  if (names.includes("calendar")) put(item, "setCalendar", "calendar", calendarById(store, want.calendar_id));
  if (names.includes("title")) put(item, "setTitle", "title", want.title);
  if (names.includes("notes")) put(item, "setNotes", "notes", want.notes || $());
  if (names.includes("url")) put(item, "setURL", "URL", want.url ? $.NSURL.URLWithString(want.url) : $());
  if (names.includes("alarms")) setAlarms(item, want.alarms || []);
  if (names.includes("rules")) setRules(item, (want.rules || []).map((rule) => makeRule(rule, zone)));
}
