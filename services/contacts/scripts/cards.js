/* exported main */
/* global refuse, justOpened, orFailed, readColumn, asText */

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

function groupsOf(app, failed) {
  const part = (read) => {
    const value = orFailed(read, null);
    if (value === null) failed.add("groups");
    return value;
  };
  return (part(() => app.groups.id()) || []).map((id) => {
    const group = app.groups.byId(id);
    return { id, name: part(() => asText(group.name())), members: part(() => group.people.id()) };
  });
}

function columns(app) {
  const failed = new Set();
  const column = (name, get) => {
    const read = readColumn(app.people, get);
    if (read.failed.length > 0) failed.add(name);
    return read.values;
  };
  const readIds = () => column("ids", (people) => people.id());
  const ids = readIds();
  const read = { ids };
  for (const property of ["name", "nickname", "organization", "jobTitle", "department", "note"]) {
    read[property] = column(property, (people) => people[property]()).map(asText);
  }
  const dates = column("birthDate", (people) => people.birthDate());
  read.birthdays = orFailed(() => birthdays(app.people, ids, dates), null);
  if (!read.birthdays) {
    failed.add("birthDate");
    read.birthdays = ids.map(() => null);
  }
  for (const plural of ["phones", "emails", "urls", "relatedNames"]) read[plural] = labelled(column, plural, "value");
  read.addresses = labelled(column, "addresses", "formattedAddress");
  read.groups = groupsOf(app, failed);
  read.failed = [...failed];
  // Each column is its own snapshot, so a sync in between would mix people up.
  return readIds().join() === ids.join() ? read : null;
}

function main({ probe, open }) {
  const app = Application("com.apple.AddressBook");
  const wasClosed = justOpened || !app.running();
  if (wasClosed && !open) refuse("app_not_running", "Contacts is closed, so its permission was not checked.", "Kairos opens it when it is needed.");
  try {
    if (probe) return { count: app.groups.length };
    return columns(app) || columns(app) || refuse("conflict", "Contacts kept changing while it was read.", "Try again when it has finished syncing.");
  } finally {
    if (wasClosed) closeUnlessInUse(app);
  }
}

function closeUnlessInUse(app) {
  try {
    if (!app.unsaved() && !app.frontmost()) app.quit();
  } catch (error) {
    // Without the permission nothing can be asked, and the first error is the one to tell.
    if (error.errorNumber === undefined) throw error;
  }
}
