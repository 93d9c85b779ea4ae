/* exported main */
/* global Notes, describe, bodyOf, folderOf, idsIn, orMissing, orFailed, asText */

const members = new Map();

function membersOf(folder) {
  if (!members.has(folder)) members.set(folder, idsIn(folder));
  return members.get(folder);
}

// The text has only a mark where a table is.
function tablesOf(note, text) {
  if (!text.includes("\uFFFC")) return {};
  return orFailed(() => ({ tables: (bodyOf(note).match(/<table[\s\S]*?<\/table>/g) || []).join("") }), { lacks: "tables" });
}

// A locked note is readable while the user has it open, so the flag decides.
function read(id) {
  const note = Notes.notes.byId(id);
  const row = describe(note, id);
  row.folder = orFailed(() => folderOf(note, id, membersOf), "");
  if (row.locked) return row;
  const text = orFailed(() => asText(note.plaintext()), null);
  return text === null ? { ...row, lacks: "text" } : { ...row, text, ...tablesOf(note, text) };
}

function main(ids) {
  return ids.map((id) => orFailed(() => orMissing(() => read(id), null), { id, lacks: "all" })).filter(Boolean);
}
