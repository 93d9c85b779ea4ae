/* exported main */
/* global refuse */

// A birthday arrives as an instant, at a time of day that nobody has confirmed. Only noon
// in UTC can be read two ways, east of UTC+12; there one card's own text decides.
function birthdays(people, ids) {
  const inUTC = (date) => [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  const local = (date) => [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  let utcIsMeant;
  return people.birthDate().map((date, row) => {
    if (!date) return null;
    if (date.getUTCHours() !== 12 || date.getUTCMinutes() !== 0 || date.getDate() === date.getUTCDate()) return local(date);
    if (utcIsMeant === undefined) {
      const written = /^BDAY[^:]*:\d{4}-?\d\d-?(\d\d)/m.exec(people.byId(ids[row]).vcard());
      utcIsMeant = Boolean(written) && Number(written[1]) === date.getUTCDate();
    }
    return utcIsMeant ? inUTC(date) : local(date);
  });
}

function labelled(elements, property) {
  const values = elements[property]();
  return { values, labels: values.some((list) => list.length > 0) ? elements.label() : values };
}

function columns(app) {
  const people = app.people;
  const ids = people.id();
  const read = { ids };
  for (const property of ["name", "nickname", "organization", "jobTitle", "department", "note"]) read[property] = people[property]();
  read.birthdays = birthdays(people, ids);
  for (const plural of ["phones", "emails", "urls", "relatedNames"]) read[plural] = labelled(people[plural], "value");
  read.addresses = labelled(people.addresses, "formattedAddress");
  read.groups = app.groups.id().map((id) => ({ id, name: app.groups.byId(id).name(), members: app.groups.byId(id).people.id() }));
  // Each column is its own snapshot, so a sync in between would mix people up.
  return people.id().join() === ids.join() ? read : null;
}

function main({ probe, open }) {
  const app = Application("com.apple.AddressBook");
  const wasClosed = !app.running();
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
