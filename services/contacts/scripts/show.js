/* exported main */
/* global asText */

function main(id) {
  const app = Application("com.apple.AddressBook");
  const person = app.people.byId(id);
  const name = asText(person.name());
  app.selection = [person];
  app.activate();
  return name;
}
