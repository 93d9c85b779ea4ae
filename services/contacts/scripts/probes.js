/* global probes, see, fails, priceColumn, seeLaunch */

const Contacts = Application("com.apple.AddressBook");

// Where the zone is UTC, the two noons cannot be told apart.
function seeBirthday() {
  const dates = Contacts.people.birthDate().filter((date) => date && date.getFullYear() > 1970);
  const date = dates.find((one) => one.getHours() !== 12 || one.getUTCHours() !== 12);
  if (!date) return;
  // Twelve hours from Greenwich, noon in UTC is midnight too.
  if (date.getUTCHours() === 12 && date.getHours() === 0) return;
  const instant = { 0: "local-midnight", 12: "local-noon" }[date.getHours()] || `at ${date.getHours()} local time`;
  see("contacts.birthday", date.getUTCHours() === 12 ? "utc-noon" : instant);
}

probes.set("app", () => {
  seeLaunch("contacts.launch", Contacts, () => Contacts.groups.length);
  fails(seeBirthday);
  fails(() => priceColumn("a column, for each card", Contacts.people, "name"));
});
