/* global element, text, notice, counted, host, showWhole, moment, dayName, shortDay, drawCalendar, row, aside */

// drawOtherApps ends each list with what Kairos left out of it.
function drawOtherApps(result, leftOut) {
  const first = moment(result.range.since).day;
  const oneDay = result.range.since === result.range.until;
  const when = (shown) => {
    if (!shown) return "";
    const at = moment(shown);
    return oneDay && at.day === first ? (at.clock ?? "All day") : shortDay(at.day, first);
  };
  const list = (heading, part, items, drawItem) => {
    const more = leftOut[part];
    delete leftOut[part];
    return (items?.length > 0 || more) && [element("h2", {}, heading), element("ul", {}, (items ?? []).map(drawItem), more && row("", element("span", { class: "quiet" }, `and ${more} more`)))];
  };
  const invitation = (event) => row(when(event.start), text(event.title || "No title"), aside(event.calendar, event.recurring && "repeats"));
  const birthday = (person) => row(shortDay(moment(result.now).day + person.days_until, first), text(person.name), aside(person.turning && `turns ${person.turning}`));
  const reminder = (item) => row(when(item.completed_at ?? item.due), text(item.title), aside(item.list));
  const unread = result.mail?.total_unread;
  return [
    list("Invitations to answer", "invitations", result.invitations, invitation),
    list("Hours by calendar", "hours", result.hours, (sum) => row(`${sum.hours} h`, text(sum.calendar), aside(counted(sum.events, "event")))),
    list("Due", "reminders_due", result.reminders?.due, reminder),
    list("Overdue", "reminders_overdue", result.reminders?.overdue, reminder),
    list("Completed", "reminders_completed", result.reminders?.completed, reminder),
    list("Birthdays", "birthdays", result.birthdays, birthday),
    list(unread > 0 ? `Mail · ${unread} unread` : "Mail", "mail", result.mail?.messages, (mail) => row(when(mail.date), text(mail.subject || "No subject"), aside(mail.from, mail.flagged && "flagged"))),
    result.mail?.bulk > 0 && element("p", { class: "quiet" }, `${counted(result.mail.bulk, "unread message")} from lists and machines`),
    list("Edited notes", "notes", result.notes, (note) => row(when(note.modified), text(note.title), aside(note.folder))),
    list("Played", "music", result.music?.tracks, (track) => row(track.plays ? counted(track.plays, "play") : "", text(track.name), aside(track.artist))),
    list("Birthdays in the week after", "ahead_birthdays", result.ahead?.birthdays, birthday),
    list("Invitations in the week after", "ahead_invitations", result.ahead?.invitations, invitation),
  ].filter(Boolean);
}

function drawRange(result) {
  const name = (shown) => dayName(moment(shown).day, { weekday: "long", day: "numeric", month: "long", year: "numeric" });
  const { since, until } = result.range;
  const now = moment(result.now);
  const oneDay = since === until;
  // The calendar marks the events that are missing. The days of a range fetch the rest when they are opened.
  const leftOut = { ...result.left_out, events: 0, ...(oneDay ? {} : { clashes: 0, free: 0 }) };
  const others = drawOtherApps(result, leftOut);
  const unlisted = Object.entries(leftOut).filter(([, count]) => count > 0).map(([part, count]) => `${part === "free" ? "free times" : part.replaceAll("_", " ")} (${count})`);
  const gaps = result.incomplete ?? [];
  const calendars = [host.input.calendars ?? []].flat().join(", ");
  return [
    element("h1", {}, oneDay ? name(since) : `${name(since)} to ${name(until)}`),
    element("p", { class: "quiet" }, `${result.time_zone.replaceAll("_", " ")} · as of ${shortDay(now.day, moment(since).day)}, ${now.clock}`, aside(calendars && `only ${calendars}`)),
    gaps.map((gap) => notice("status", "Missing: ", text(gap.what), ". ", text(gap.why))),
    !result.events && notice("status", "The calendar is not shown."),
    result.events?.length === 0 && gaps.length === 0 && !leftOut.events_in_other_calendars && notice("status", "Nothing is planned."),
    result.events && drawCalendar(result),
    others,
    unlisted.length > 0 && notice("status", `Not shown: ${unlisted.join(", ")}.`),
  ];
}

host.start((result) => showWhole("kairos_day", result, drawRange));
