/* exported editableCard */
/* global asText, asFlag */

function entriesOf(collection, properties) {
  const rows = collection.id().map((id) => ({ id: asText(id) }));
  for (const property of rows.length ? ["label", ...properties] : []) {
    collection[property]().forEach((value, row) => (rows[row][property] = asText(value)));
  }
  return rows;
}

// What a write needs of a card beyond its columns, or null if there is none with this id.
function editableCard(app, id) {
  const person = app.people.byId(id);
  try {
    person.id();
  } catch (error) {
    if ([-1719, -1728].includes(error.errorNumber)) return null;
    throw error;
  }
  return {
    first_name: asText(person.firstName()),
    last_name: asText(person.lastName()),
    company: asFlag(person.company()),
    phones: entriesOf(person.phones, ["value"]),
    emails: entriesOf(person.emails, ["value"]),
    addresses: entriesOf(person.addresses, ["street", "city", "state", "zip", "country", "countryCode"]),
    vcard: asText(person.vcard()),
  };
}
