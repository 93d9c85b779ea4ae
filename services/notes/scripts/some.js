/* exported main */
/* global Notes, describe, bodyOf, folderOf, idsIn, orMissing, orFailed, asText, asSeconds, columns */

const members = new Map();

function membersOf(folder) {
  if (!members.has(folder)) members.set(folder, idsIn(folder));
  return members.get(folder);
}

// A table is listed as an attachment without a name, and a link as one with an address.
function filesOf(note) {
  const read = columns(note.attachments, ["name", "URL"]);
  const rows = read.id.map((id, row) => row).filter((row) => read.name[row] && !read.URL[row]);
  const dates = rows.length ? orFailed(() => note.attachments.modificationDate().map(asSeconds), []) : [];
  return rows.map((row) => ({ id: read.id[row], name: read.name[row], modified: dates[row] || 0 }));
}

// The text has only a mark where a table or a file is.
function tablesOf(note, text) {
  if (!text.includes("\uFFFC")) return {};
  const tables = () => (bodyOf(note).match(/<table[\s\S]*?<\/table>/g) || []).join("");
  const read = orFailed(() => ({ tables: tables() }), { lacks: "tables" });
  const files = orFailed(() => filesOf(note), null);
  return files ? { ...read, files } : { ...read, lacks: "tables" };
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
