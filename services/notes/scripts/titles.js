/* exported main */
/* global Notes, columns, idsIn, orFailed, asText */

// The ids cost twice as much again, and are needed only once there is a namesake.
function main({ with_ids: withIDs, trash }) {
  const titles = withIDs ? null : orFailed(() => Notes.notes.name().map(asText), null);
  if (titles) return { titles };
  const read = columns(Notes.notes, ["name"], true);
  const trashed = new Set((trash || []).flatMap((folder) => idsIn(folder) || []));
  const isKept = (value, row) => !trashed.has(read.id[row]);
  return { titles: read.name.filter(isKept), ids: read.id.filter(isKept) };
}
