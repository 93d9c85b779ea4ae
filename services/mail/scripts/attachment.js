/* exported main */
/* global messageAt */

function main({ place, row, index, path }) {
  messageAt(place, row).mailAttachments[index].save({ in: Path(path) });
}
