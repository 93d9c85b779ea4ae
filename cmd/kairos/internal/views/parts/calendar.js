/* exported drawCalendar, row, aside */
/* global element, text, notice, counted, host, errorNotice, moment, dayName, shortDay */

const wholeDay = 24 * 60;
const laneHeight = 20;

// on gives the part of each span that falls on a day, in minutes of that day.
function on(day, spans) {
  return (spans ?? []).flatMap((span) => {
    const start = moment(span.start);
    const end = moment(span.end);
    const from = (start.day - day) * wholeDay + start.minute;
    const to = (end.day - day) * wholeDay + (end.clock ? end.minute : wholeDay);
    const touches = from < wholeDay && (to > 0 || from >= 0);
    // In the hour that the clocks show twice, an end can read earlier than its start.
    return touches ? [{ ...span, start, end, from: Math.max(from, 0), to: Math.min(Math.max(to, from), wholeDay) }] : [];
  });
}

// joined makes one clash of those that overlap, since five events at once are ten pairs.
function joined(clashes) {
  const groups = [];
  for (const clash of clashes.sort((a, b) => a.from - b.from)) {
    const last = groups.at(-1);
    const titles = clash.titles.map((title, i) => [clash.ids[i], title]);
    if (!last || clash.from >= last.to) {
      groups.push({ ...clash, named: new Map(titles) });
      continue;
    }
    titles.forEach(([id, title]) => last.named.set(id, title));
    if (clash.to > last.to) Object.assign(last, { to: clash.to, end: clash.end });
  }
  return groups;
}

// cutAt is where a list that was shortened stops being whole: it keeps its earliest items.
function cutAt(result, part) {
  return result.left_out?.[part] && result[part]?.length > 0 ? moment(result[part].at(-1).start) : { day: Infinity };
}

function dayOf(result, day) {
  const events = on(day, result.events);
  const cut = cutAt(result, "events");
  const from = day > cut.day ? 0 : cut.minute;
  const unshown = day >= cut.day ? [{ from, to: wholeDay }] : [];
  return {
    day,
    allDay: events.filter((event) => event.all_day),
    timed: events.filter((event) => !event.all_day).sort((a, b) => a.from - b.from),
    clashes: joined(on(day, result.clashes)),
    free: on(day, result.free).filter((slot) => unshown.length === 0 || slot.to <= from),
    unshown,
    isWhole: day < Math.min(cut.day, cutAt(result, "clashes").day, cutAt(result, "free").day),
  };
}

// hoursOf is the stretch that all tracks show: the working day, and whatever lies outside it.
function hoursOf(days) {
  const spans = days.flatMap((day) => [...day.timed, ...day.free]);
  const from = Math.floor(Math.min(8 * 60, ...spans.map((span) => span.from)) / 60) * 60;
  const to = Math.ceil(Math.max(19 * 60, ...spans.map((span) => span.to)) / 60) * 60;
  const share = (minutes) => `${(100 * minutes) / (to - from)}%`;
  return { from, to, place: (span) => ({ left: share(span.from - from), width: share(span.to - span.from) }) };
}

function drawHours(hours) {
  const labels = [];
  const step = hours.to - hours.from > 18 * 60 ? 4 * 60 : 3 * 60;
  for (let minute = hours.from; minute < hours.to - 60; minute += step) {
    labels.push(element("span", { style: { left: hours.place({ from: minute, to: minute }).left } }, `${String(minute / 60).padStart(2, "0")}:00`));
  }
  return element("div", { class: "hours", "aria-hidden": "true" }, labels);
}

function blocks(event) {
  return event.availability !== "free" && event.my_response !== "declined" && !/^cancel/.test(event.status ?? "") && !event.others_calendar;
}

// The agenda says the same in words, so a track is hidden from screen readers.
function drawTrack(day, hours, now) {
  const laneEnds = [];
  const lanes = day.timed.map((event) => {
    const openLane = laneEnds.findIndex((end) => end <= event.from);
    const lane = openLane < 0 ? laneEnds.length : openLane;
    laneEnds[lane] = Math.max(event.to, event.from + 1);
    return lane;
  });
  // Many lanes become thin bars without titles.
  const isCrowded = laneEnds.length > 3;
  const pitch = isCrowded ? 7 : laneHeight;
  const events = day.timed.map((event, i) => {
    const style = { ...hours.place(event), top: `${5 + lanes[i] * pitch}px`, height: `${pitch - 2}px` };
    return element("span", { class: blocks(event) ? "event" : "event loose", title: event.title, style }, !isCrowded && text(event.title));
  });
  const marks = (kind, spans) => spans.map((span) => element("span", { class: kind, style: hours.place(span) }));
  const height = `${8 + Math.max(laneEnds.length * pitch, laneHeight)}px`;
  const present = now.day === day.day ? [{ from: now.minute, to: now.minute }] : [];
  return element("div", { class: "track", "aria-hidden": "true", style: { height } },
    marks("unshown", day.unshown), marks("free", day.free), events, marks("clash", day.clashes), marks("now", present));
}

// drawLegend names only the marks that occur.
function drawLegend(days, hours, now) {
  const any = (test) => days.some(test);
  const marks = [
    ["event", "Busy", any((day) => day.timed.some(blocks))],
    ["event loose", "Blocks no time", any((day) => !day.timed.every(blocks))],
    ["clash", "Clash", any((day) => day.clashes.length > 0)],
    ["free", "Free", any((day) => day.free.length > 0)],
    ["unshown", "Not shown", any((day) => day.unshown.length > 0)],
    ["now", "Time of asking", any((day) => day.day === now.day) && now.minute >= hours.from && now.minute <= hours.to],
  ];
  return element("div", { class: "legend", "aria-hidden": "true" },
    marks.filter(([, , occurs]) => occurs).map(([kind, words]) => element("span", {}, element("span", { class: `key ${kind}` }), words)));
}

function row(when, ...what) {
  return element("li", { class: "row" }, element("span", { class: "quiet" }, when), element("span", {}, what));
}

function aside(...words) {
  return words.filter(Boolean).map((word) => element("span", { class: "quiet" }, " · ", text(word)));
}

// offsetAt is the zone's distance from UTC in minutes, or NaN if the browser lacks the zone.
function offsetAt(zone, milliseconds) {
  try {
    const name = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" }).format(milliseconds);
    const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)$/.exec(name) ?? [0, "+", 0, 0];
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  } catch {
    return NaN;
  }
}

// clockChange gives the offset with which a day begins, and the words for a change during it.
function clockChange(zone, day) {
  const minute = 60_000;
  const before = offsetAt(zone, (day - 1) * wholeDay * minute);
  const offsetAtMidnight = (number, guess) => offsetAt(zone, (number * wholeDay - guess) * minute - 1);
  const first = offsetAtMidnight(day, before);
  const by = offsetAtMidnight(day + 1, first) - first;
  const span = Math.abs(by) % 60 === 0 ? counted(Math.abs(by) / 60, "hour") : counted(Math.abs(by), "minute");
  return { first, words: by ? `The clocks go ${by < 0 ? "back" : "forward"} by ${span}` : "" };
}

// aboutTimes says what a span's two times leave open: another day, or the hour that comes twice.
function aboutTimes({ start, end }, day, change) {
  const side = (at) => `${at.offset === change.first ? "before" : "after"} the clocks change`;
  const endsAtMidnight = end.day === day + 1 && end.minute === 0;
  return aside(
    start.day < day && `from ${shortDay(start.day, day)}`,
    end.day > day && !endsAtMidnight && `until ${shortDay(end.day, day)}`,
    start.offset !== undefined && `starts ${side(start)}`,
    end.offset !== undefined && end.offset !== start.offset && `ends ${side(end)}`);
}

const responses = { pending: "not answered", declined: "you declined", tentative: "you said maybe" };

function drawAgenda(day, zone) {
  const change = clockChange(zone, day.day);
  const title = (event) => text(event.title || "No title");
  const details = (event) => aside(event.calendar, event.location, event.status, responses[event.my_response]);
  const listed = (titles) => titles.map((one, i) => [i > 0 && (i === titles.length - 1 ? " and " : ", "), text(one)]);
  const timed = [
    ...day.timed.map((span) => ({ span, what: [title(span), aboutTimes(span, day.day, change), details(span)] })),
    ...day.clashes.map((span) => ({ span, what: element("span", { class: "bad" }, "Clash: ", span.named.size > 3 ? `${span.named.size} events` : listed([...span.named.values()])) })),
    ...day.free.map((span) => ({ span, what: element("span", { class: "good" }, "Free") })),
  ].sort((a, b) => a.span.from - b.span.from);
  return [
    change.words && notice("status", `${change.words} on this day.`),
    element("ul", { class: "agenda" },
      day.allDay.map((event) => row("All day", title(event), aside(event.end.day > day.day && `until ${shortDay(event.end.day, day.day)}`), details(event))),
      timed.map(({ span, what }) => row(`${span.start.clock}–${span.end.clock}`, what))),
  ];
}

function drawOneDay(result, day) {
  const more = result.left_out?.events;
  return [drawAgenda(day, result.time_zone), more && notice("status", `${counted(more, "later event")} ${more === 1 ? "is" : "are"} not shown.`)];
}

// fetchDay fills in a day that did not fit into the range's result.
async function fetchDay(number, into) {
  into.replaceChildren(notice("status", "Asking Kairos…"));
  const date = new Date(number * wholeDay * 60_000).toISOString().slice(0, 10);
  const result = await host.call("kairos_day", { date, calendars: host.input.calendars, time_zone: host.input.time_zone });
  const error = result.error ?? (!result.events && { message: "The calendar did not answer." });
  into.replaceChildren(element("div", {}, error ? errorNotice(error) : drawOneDay(result, dayOf(result, number))));
}

function drawDayOfRange(result, day, hours, now) {
  const events = day.allDay.length + day.timed.length;
  const count = day.unshown.length === 0 ? counted(events, "event") : `${events > 0 ? "not all" : "not"} shown; open to see`;
  const name = dayName(day.day, { weekday: "short", day: "numeric", month: "short" });
  const summary = element("summary", {}, element("b", {}, name), aside(count, clockChange(result.time_zone, day.day).words && "the clocks change"),
    day.clashes.length > 0 && element("span", { class: "bad" }, " · clash"), drawTrack(day, hours, now));
  const agenda = element("div", {}, day.isWhole && drawAgenda(day, result.time_zone));
  const details = element("details", {}, summary, agenda);
  if (!day.isWhole) details.ontoggle = () => details.open && fetchDay(day.day, agenda);
  return details;
}

function drawCalendar(result) {
  const days = [];
  for (let day = moment(result.range.since).day; day <= moment(result.range.until).day; day++) days.push(dayOf(result, day));
  const hours = hoursOf(days);
  const now = moment(result.now);
  const legend = drawLegend(days, hours, now);
  if (days.length === 1) return [drawHours(hours), drawTrack(days[0], hours, now), legend, drawOneDay(result, days[0])];
  return [legend, drawHours(hours), days.map((day) => drawDayOfRange(result, day, hours, now))];
}
