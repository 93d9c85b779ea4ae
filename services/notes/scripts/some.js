/* exported main */
/* global Notes, describe, orMissing, orFailed, asText */

// A locked note is readable while the user has it open, so the flag decides.
function read(id) {
  const note = Notes.notes.byId(id);
  const row = describe(note, id);
  if (row.locked) return row;
  return orFailed(() => ({ ...row, text: asText(note.plaintext()) }), { ...row, lacks: "text" });
}

function main(ids) {
  return ids.map((id) => orFailed(() => orMissing(() => read(id), null), { id, lacks: "all" })).filter(Boolean);
}
