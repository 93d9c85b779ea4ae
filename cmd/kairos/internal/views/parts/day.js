/* global element, text, notice, counted, host, showWhole, moment, dayName */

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
    return touches ? [{ ...span, from: Math.max(from, 0), to: Math.min(Math.max(to, from), wholeDay), startsEarlier: from < 0, endsLater: to > wholeDay }] : [];
  });
}

function daysOf(result) {
  const days = [];
  for (let day = moment(result.range.since).day; day <= moment(result.range.until).day; day++) {
    const events = on(day, result.events);
    days.push({
      day,
      allDay: events.filter((event) => event.all_day),
      timed: events.filter((event) => !event.all_day).sort((a, b) => a.from - b.from),
      clashes: on(day, result.clashes),
      free: on(day, result.free),
    });
  }
  return days;
}

// hoursOf is the stretch that all tracks show: the working day, and whatever lies outside it.
function hoursOf(days) {
  const spans = days.flatMap((day) => [...day.timed, ...day.free]);
  const from = Math.floor(Math.min(8 * 60, ...spans.map((span) => span.from)) / 60) * 60;
  const to = Math.ceil(Math.max(19 * 60, ...spans.map((span) => span.to)) / 60) * 60;
  const share = (minutes) => `${(100 * minutes) / (to - from)}%`;
  return { from, to, place: (span) => ({ left: share(span.from - from), width: share(span.to - span.from) }) };
}

function clock(minute) {
  return [Math.floor(minute / 60), minute % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

function drawHours(hours) {
  const labels = [];
  const step = hours.to - hours.from > 18 * 60 ? 4 * 60 : 3 * 60;
  for (let minute = hours.from; minute < hours.to - 60; minute += step) {
    labels.push(element("span", { style: { left: hours.place({ from: minute, to: minute }).left } }, clock(minute)));
  }
  return element("div", { class: "hours", "aria-hidden": "true" }, labels);
}

function blocks(event) {
  return event.availability !== "free" && event.my_response !== "declined" && !/^cancel/.test(event.status ?? "");
}

// The agenda says the same in words, so a track is hidden from screen readers.
function drawTrack(day, hours, now) {
  const laneEnds = [];
  const events = day.timed.map((event) => {
    const openLane = laneEnds.findIndex((end) => end <= event.from);
    const lane = openLane < 0 ? laneEnds.length : openLane;
    laneEnds[lane] = event.to;
    const style = { ...hours.place(event), top: `${4 + lane * laneHeight}px` };
    return element("span", { class: blocks(event) ? "event" : "event loose", title: event.title, style }, text(event.title));
  });
  const marks = (kind, spans) => spans.map((span) => element("span", { class: kind, style: hours.place(span) }));
  const height = `${6 + Math.max(laneEnds.length, 1) * laneHeight}px`;
  const present = now.day === day.day ? [{ from: now.minute, to: now.minute }] : [];
  return element("div", { class: "track", "aria-hidden": "true", style: { height } }, marks("free", day.free), events, marks("clash", day.clashes), marks("now", present));
}

function row(when, ...what) {
  return element("li", { class: "row" }, element("span", { class: "quiet" }, when), element("span", {}, what));
}

function aside(...words) {
  return words.filter(Boolean).map((word) => element("span", { class: "quiet" }, " · ", text(word)));
}

function drawAgenda(day) {
  const times = (span) => `${span.startsEarlier ? "…" : clock(span.from)}–${span.endsLater ? "…" : clock(span.to)}`;
  const describe = (event) => [text(event.title || "No title"), aside(event.calendar, event.location, event.status, event.my_response)];
  const timed = [
    ...day.timed.map((span) => ({ span, what: describe(span) })),
    ...day.clashes.map((span) => ({ span, what: element("span", { class: "bad" }, "Clash: ", span.titles.map((title, i) => [i > 0 && " and ", text(title)])) })),
    ...day.free.map((span) => ({ span, what: element("span", { class: "good" }, "Free") })),
  ].sort((a, b) => a.span.from - b.span.from);
  return element("ul", { class: "agenda" }, day.allDay.map((event) => row("All day", describe(event))), timed.map(({ span, what }) => row(times(span), what)));
}

function drawCalendar(result) {
  const days = daysOf(result);
  const hours = hoursOf(days);
  const now = moment(result.now);
  if (days.length === 1) return [drawHours(hours), drawTrack(days[0], hours, now), drawAgenda(days[0])];
  const drawDay = (day) => {
    const events = day.allDay.length + day.timed.length;
    // Where events were left out, a count would be too low.
    const count = !result.left_out?.events && counted(events, "event");
    const summary = element("summary", {}, element("b", {}, dayName(day.day, { weekday: "short", day: "numeric", month: "short" })), aside(count),
      day.clashes.length > 0 && element("span", { class: "bad" }, " · clash"), drawTrack(day, hours, now));
    return element("details", {}, summary, drawAgenda(day));
  };
  return [drawHours(hours), days.map(drawDay)];
}

function drawList(heading, items, drawItem) {
  return items?.length > 0 && [element("h2", {}, heading), element("ul", {}, items.map(drawItem))];
}

function drawOtherApps(result) {
  const oneDay = result.range.since === result.range.until;
  const when = (shown) => {
    if (!shown) return "";
    const at = moment(shown);
    const onThatDay = oneDay && at.day === moment(result.range.since).day;
    return onThatDay ? (at.clock ?? "All day") : dayName(at.day, { day: "numeric", month: "short" });
  };
  const reminder = (item) => row(when(item.completed_at ?? item.due), text(item.title), aside(item.list));
  return [
    drawList("Invitations to answer", result.invitations, (event) => row(when(event.start), text(event.title || "No title"), aside(event.calendar, event.recurring && "repeats"))),
    drawList("Hours by calendar", result.hours, (sum) => row(`${sum.hours} h`, text(sum.calendar), aside(counted(sum.events, "event")))),
    drawList("Due", result.reminders?.due, reminder),
    drawList("Overdue", result.reminders?.overdue, reminder),
    drawList("Completed", result.reminders?.completed, reminder),
    drawList("Birthdays", result.birthdays, (person) => row(dayName(moment(result.now).day + person.days_until, { day: "numeric", month: "short" }), text(person.name), aside(person.turning && `turns ${person.turning}`))),
    drawList("Mail", result.mail?.messages, (mail) => row(when(mail.date), text(mail.subject || "No subject"), aside(mail.from, mail.flagged && "flagged"))),
    result.mail?.bulk > 0 && element("p", { class: "quiet" }, `${counted(result.mail.bulk, "unread message")} from lists and machines`),
    drawList("Edited notes", result.notes, (note) => row(when(note.modified), text(note.title), aside(note.folder))),
    drawList("Played", result.music?.tracks, (track) => row(track.plays ? counted(track.plays, "play") : "", text(track.name), aside(track.artist))),
  ].filter(Boolean);
}

function drawRange(result) {
  const name = (shown) => dayName(moment(shown).day, { weekday: "long", day: "numeric", month: "long", year: "numeric" });
  const { since, until } = result.range;
  const now = moment(result.now);
  const others = drawOtherApps(result);
  const gaps = result.incomplete ?? [];
  const leftOut = Object.entries(result.left_out ?? {}).map(([part, count]) => `${count} ${part.replaceAll("_", " ")}`);
  const empty = !result.events?.length && others.length === 0 && gaps.length === 0;
  return [
    element("h1", {}, since === until ? name(since) : `${name(since)} to ${name(until)}`),
    element("p", { class: "quiet" }, `${result.time_zone} · as of ${dayName(now.day, { day: "numeric", month: "short" })}, ${now.clock}`),
    gaps.map((gap) => notice("status", "Missing: ", text(gap.what), ". ", text(gap.why))),
    leftOut.length > 0 && notice("status", `Left out for size: ${leftOut.join(", ")}. Ask for fewer days to see them.`),
    empty && notice("status", "Nothing is planned or due."),
    result.events && drawCalendar(result),
    others,
  ];
}

host.start((result) => showWhole("kairos_day", result, drawRange));
