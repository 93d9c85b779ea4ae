/* exported main */
/* global Notes, describe, orMissing */

// A locked note is readable while the user has it open, so the flag decides.
function main(ids) {
  const read = (id) => {
    const note = Notes.notes.byId(id);
    const row = describe(note, id);
    return row.locked ? row : { ...row, text: note.plaintext() };
  };
  return ids.map((id) => orMissing(() => read(id), null)).filter(Boolean);
}
