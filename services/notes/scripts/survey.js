/* exported main */
/* global Notes, partialColumns, treeAround, readMembers, orFailed, asSeconds, asFlag */

// A whole column of all notes, or null.
function column(name, kind) {
  const values = orFailed(() => Notes.notes[name](), null);
  return Array.isArray(values) ? values.map(kind) : null;
}

function stampsOf(rows) {
  return { dates: rows.modificationDate.join(), locks: rows.passwordProtected?.map(Number).join() };
}

// Reads the ids only if something has changed. It gives null if a column fails or does not line up.
function quickly({ dates, locks, first }) {
  const rows = { modificationDate: column("modificationDate", asSeconds) };
  if (locks !== null) rows.passwordProtected = column("passwordProtected", asFlag);
  if (Object.values(rows).includes(null)) return null;
  const stamps = stampsOf(rows);
  const unchanged = dates !== "" && stamps.dates === dates && (locks === null || stamps.locks === locks);
  if (first || unchanged) return stamps;
  rows.id = column("id", (id) => id ?? "");
  const aligned = rows.id && Object.values(rows).every((values) => values.length === rows.id.length);
  return aligned ? { ...stamps, rows } : null;
}

// The names come last, so that a text which starts with its name proves that no row has shifted.
function thoroughly({ details, careful }) {
  const more = details ? ["creationDate", "shared", "name"] : [];
  const rows = partialColumns(Notes.notes, ["modificationDate", "passwordProtected", ...more], careful);
  const stamps = stampsOf(rows);
  return { ...stamps, rows: { ...rows, failed: [...rows.failed] } };
}

function main(request) {
  // The index has no use for the default account and folders.
  const tree = request.folders ? treeAround("", true) : null;
  const folders = tree && request.members ? readMembers(tree) : { tree };
  const notes = (!request.details && quickly(request)) || thoroughly(request);
  return { ...folders, ...notes };
}
