/* exported main */
/* global lenient, messageAt */

// Mail's list can omit files that the source has, so only names and their order can be matched.
function main({ place, row, name, namesake, path }) {
  const files = messageAt(place, row).mailAttachments();
  files.filter((file) => lenient(() => file.name(), "attachment").normalize() === name.normalize())[namesake]?.save({ in: Path(path) });
}
