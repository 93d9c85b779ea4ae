/* exported main */
/* global runningApp, refuse, orFailed, asText, asFlag, asNumber */

const CLASSES = { phones: "Phone", emails: "Email", addresses: "Address" };

// Nobody has confirmed whether null or an empty text clears a field.
function setText(person, property, text) {
  if (!text) orFailed(() => (person[property] = null));
  if (text || asText(person[property]())) person[property] = text;
}

function stepsOf(app, person, edit) {
  const steps = [];
  for (const [property, text] of Object.entries(edit.texts || {})) steps.push(() => setText(person, property, text));
  if (edit.company !== undefined) steps.push(() => (person.company = edit.company));
  if (edit.birthday) {
    const [year, month, day] = edit.birthday;
    steps.push(() => (person.birthDate = year ? new Date(year, month - 1, day, 12) : null));
  }
  for (const { plural, entry } of edit.add || []) steps.push(() => person[plural].push(app[CLASSES[plural]](entry)));
  for (const { plural, entry } of edit.remove || []) steps.push(() => app.delete(person[plural].byId(entry.id)));
  for (const id of edit.join || []) steps.push(() => app.add(person, { to: app.groups.byId(id) }));
  for (const id of edit.leave || []) steps.push(() => app.remove(person, { from: app.groups.byId(id) }));
  return steps;
}

function unchangedPerson(app, { id, stamp }) {
  const person = app.people.byId(id);
  const modified = person.modificationDate();
  if ((modified ? asNumber(new Date(modified)) : 0) !== stamp) refuse("conflict", "The card was changed meanwhile.");
  return person;
}

// Saving is global, so it needs a Contacts in which nothing else waits to be saved. A step that
// fails is passed over: stopping would leave the earlier ones unsaved. The read-back tells.
function main(edit) {
  const app = runningApp("com.apple.AddressBook");
  let person = edit.id ? unchangedPerson(app, edit) : null;
  if (asFlag(app.unsaved())) refuse("conflict", "A card is being edited in Contacts.", "Click Done there, and call again.");
  let id = edit.id;
  if (!person) {
    person = app.Person(edit.texts);
    app.people.push(person);
    id = orFailed(() => asText(person.id()), "");
  }
  const steps = edit.delete ? [() => app.delete(person)] : stepsOf(app, person, edit.id ? edit : { ...edit, texts: {} });
  steps.forEach((step) => orFailed(step));
  if (asFlag(app.unsaved())) app.save();
  return id;
}
