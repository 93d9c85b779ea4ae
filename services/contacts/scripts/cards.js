/* exported main */
/* global refuse, scriptedApp, orFailed, orMissing, readColumn, asText, asFlag, asNumber, asSeconds, editableCard */

// A birthday arrives as an instant, at a time of day that nobody has confirmed. Only noon
// in UTC can be read two ways, east of UTC+12; there one card's own text decides.
function birthdays(people, ids, dates) {
  const inUTC = (date) => [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  const local = (date) => [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  let utcIsMeant;
  return dates.map((given, row) => {
    const date = new Date(given ?? NaN);
    if (isNaN(date)) return null;
    if (date.getUTCHours() !== 12 || date.getUTCMinutes() !== 0 || date.getDate() === date.getUTCDate()) return local(date);
    if (utcIsMeant === undefined) {
      const written = /^BDAY[^:]*:\d{4}-?\d\d-?(\d\d)/m.exec(people.byId(ids[row]).vcard());
      utcIsMeant = Boolean(written) && Number(written[1]) === date.getUTCDate();
    }
    return utcIsMeant ? inUTC(date) : local(date);
  });
}

// A label that failed is empty, and so is the list of a card whose values failed.
function labelled(column, plural, property) {
  const lists = (name, field) => column(name, (people) => people[plural][field]()).map((list) => (list || []).map(asText));
  const values = lists(plural, property);
  if (values.every((list) => list.length === 0)) return { values, labels: values };
  const labels = lists("labels", "label");
  return { values, labels: values.map((list, row) => (list.length && labels[row]?.length ? labels[row] : list.map(() => ""))) };
}

function groupsOf(app) {
  let failed = false;
  const part = (read) => {
    const value = orFailed(read, null);
    failed ||= value === null;
    return value;
  };
  const list = (part(() => app.groups.id()) || []).map((id) => {
    const group = app.groups.byId(id);
    return { id, name: part(() => asText(group.name())), members: part(() => group.people.id()) };
  });
  return { list, failed, me: orFailed(() => orMissing(() => app.myCard()?.id(), ""), "") };
}

// Reads a property of all cards in one event, or of the cards with these ids one by one.
function columnReader(app, failed, ids) {
  return (name, get) => {
    if (!ids) {
      const read = readColumn(app.people, get);
      if (read.failed.length > 0) failed.add(name);
      return read.values;
    }
    return ids.map((id) => {
      const value = orFailed(() => get(app.people.byId(id)), failed);
      if (value !== failed) return value;
      failed.add(name);
      return null;
    });
  };
}

function readTexts(column, properties) {
  return Object.fromEntries(properties.map((property) => [property, column(property, (people) => people[property]()).map(asText)]));
}

function readStamps(column) {
  return column("stamps", (people) => people.modificationDate()).map((date) => (date ? asNumber(new Date(date)) : 0));
}

function readDetails(app, column, ids, failed) {
  const read = readTexts(column, ["name", "nickname", "organization", "jobTitle", "department", "note", "phoneticFirstName", "phoneticLastName", "maidenName"]);
  read.stamps = readStamps(column);
  const dates = column("birthDate", (people) => people.birthDate());
  read.birthdays = orFailed(() => birthdays(app.people, ids, dates), null);
  if (!read.birthdays) {
    failed.add("birthDate");
    read.birthdays = ids.map(() => null);
  }
  for (const plural of ["phones", "emails", "urls", "relatedNames"]) read[plural] = labelled(column, plural, "value");
  read.addresses = labelled(column, "addresses", "formattedAddress");
  return read;
}

// Each column is its own snapshot, so a sync in between would mix people up.
function aligned(app, readRest) {
  for (let tries = 0; tries < 2; tries++) {
    const failed = new Set();
    const column = columnReader(app, failed);
    const readIds = () => column("ids", (people) => people.id());
    const ids = readIds();
    const rest = readRest(column, ids, failed);
    const isUnmoved = () => readIds().join() === ids.join();
    // A few rows that keep moving can be back in place by chance, and a second look costs little there.
    if (isUnmoved() && (ids.length > 1000 || isUnmoved())) return { ...rest, ids, failed: [...failed] };
  }
  return refuse("conflict", "Contacts kept changing while it was read.", "Try again when it has finished syncing.");
}

function allCards(app) {
  return { cards: aligned(app, (column, ids, failed) => readDetails(app, column, ids, failed)), groups: groupsOf(app) };
}

function someCards(app, ids) {
  const failed = new Set();
  const details = readDetails(app, columnReader(app, failed, ids), ids, failed);
  return { cards: { ...details, ids, failed: [...failed] }, groups: groupsOf(app) };
}

// One column tells that nothing changed, in whatever order its rows come. Go sums in the same way.
function stampsIfChanged(app, known) {
  const stamps = readStamps(columnReader(app, new Set()));
  const sum = stamps.reduce((total, stamp) => (total + stamp) % 2 ** 48, 0);
  const isSame = stamps.length === known.count && sum === known.sum && !stamps.includes(0);
  if (isSame) return { unchanged: true, groups: groupsOf(app) };
  return { cards: aligned(app, (column) => ({ stamps: readStamps(column) })) };
}

function oneCard(app, id) {
  const editable = id ? editableCard(app, id) : null;
  return { ...someCards(app, editable ? [id] : []), editable };
}

// An unsaved edit reads like a stored one, and can be dropped while it is read. So this asks before and after.
function withUnsaved(app, read) {
  const before = asFlag(app.unsaved());
  return { ...read(), unsaved: before || asFlag(app.unsaved()) };
}

function madeSince(app, since) {
  const read = aligned(app, (column) => ({ made: column("made", (people) => people.creationDate()).map(asSeconds) }));
  if (read.failed.length > 0) refuse("unavailable", "Contacts failed to tell when its cards were made.");
  return { made: read.ids.filter((id, row) => read.made[row] >= since) };
}

// Gives null if the column fails. The ids are read only if there is a namesake.
function namesakes(app, { property, text }) {
  const names = orFailed(() => app.people[property]().map(asText), null);
  if (names && !names.includes(text)) return { namesakes: [] };
  const read = aligned(app, (column) => readTexts(column, [property]));
  return { namesakes: read.failed.length > 0 ? null : read.ids.filter((id, row) => read[property][row] === text) };
}

function answer(app, { want, ids, known, since, name }) {
  switch (want) {
    case "one":
      return withUnsaved(app, () => oneCard(app, ids?.[0]));
    case "made":
      return withUnsaved(app, () => ({ ...madeSince(app, since), ...namesakes(app, name) }));
    case "namesakes":
      return namesakes(app, name);
    case "permission":
      return { count: app.groups.length };
    case "stamps":
      return stampsIfChanged(app, known);
    case "some":
      return someCards(app, ids || []);
    case "groups":
      return { groups: groupsOf(app) };
    default:
      return allCards(app);
  }
}

function main(question) {
  const app = scriptedApp("com.apple.AddressBook");
  if (!question.open && !app.running()) refuse("app_not_running", "Contacts is closed, so its permission was not checked.", "Kairos opens it when it is needed.");
  return answer(app, question);
}
