/* global probes, see, openStore, dateAt, startOf, eventsIn, onlyCalendar, isNil */

const [THIS_EVENT, FUTURE_EVENTS] = [0, 1];

function save(store, event, span) {
  const error = $();
  if (store.saveEventSpanCommitError(event, span, true, error) || isNil(error)) return;
  throw new Error(`The save failed with ${ObjC.unwrap(error.domain)} ${Number(error.code)}.`);
}

// Makes four weekly events for work, and removes what has become of them. A rename adds "2" to the title.
function withSeries(id, title, work) {
  const store = openStore();
  const event = $.EKEvent.eventWithEventStore(store);
  const start = Math.floor(Date.now() / 1000) + 370 * 86400;
  const weekly = 1;
  onlyCalendar(store, id);
  event.setCalendar(store.calendarWithIdentifier(id));
  event.setTitle(title);
  event.setStartDate(dateAt(start));
  event.setEndDate(dateAt(start + 1800));
  event.addRecurrenceRule($.EKRecurrenceRule.alloc.initRecurrenceWithFrequencyIntervalEnd(weekly, 1, $.EKRecurrenceEnd.recurrenceEndWithOccurrenceCount(4)));
  save(store, event, FUTURE_EVENTS);
  const all = () => [...eventsIn(store, id, title), ...eventsIn(store, id, `${title}2`)].sort((a, b) => startOf(a) - startOf(b));
  const rename = (at, span) => {
    const occurrence = all()[at];
    occurrence.setTitle(`${title}2`);
    save(store, occurrence, span);
  };
  try {
    work({ store, all, rename });
  } finally {
    for (let tries = 0; tries < 10 && all().length > 0; tries++) store.removeEventSpanCommitError(all()[0], FUTURE_EVENTS, true, $());
  }
}

probes.set("exceptions", ({ id }) =>
  withSeries(id, "Exceptions", ({ store, all, rename }) => {
    store.removeEventSpanCommitError(all()[2], THIS_EVENT, true, $());
    rename(0, FUTURE_EVENTS);
    see("eventkit.exceptions", all().length === 3 ? "kept" : "dropped");
  }),
);

probes.set("split", ({ id }) =>
  withSeries(id, "Split", ({ all, rename }) => {
    rename(2, FUTURE_EVENTS);
    see("eventkit.split_count", all().length === 4 ? "divided" : "kept");
  }),
);
