/* exported main */
/* global Notes, columns, idsIn */

function main(trash) {
  const read = columns(Notes.notes, ["name"], true);
  const trashed = new Set(trash.flatMap((folder) => idsIn(folder) || []));
  return read.id.map((id, at) => ({ id, title: read.name[at] })).filter(({ id }) => !trashed.has(id));
}
