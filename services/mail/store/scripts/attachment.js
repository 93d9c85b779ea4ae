/* exported main */
/* global lenient, asText, isFalse, messageAt */

// Mail's list can omit files that the source has, so only names and their order can be matched.
function main({ place, row, name, namesake, path }) {
  const files = messageAt(place, row).mailAttachments();
  const file = files.filter((each) => asText(lenient(() => each.name(), "attachment")).normalize() === name.normalize())[namesake];
  if (file && !isFalse(lenient(() => file.downloaded()))) file.save({ in: Path(path) });
}
