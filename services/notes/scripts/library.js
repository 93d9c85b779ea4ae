/* exported Notes, partialColumns, columns, idsIn, readTree, describe, bodyOf, attachmentsOf, folderOf, asPlanned */
/* global refuse, orMissing, orFailed, readColumn, asText, asFlag, asSeconds */

const Notes = Application("com.apple.Notes");

const KINDS = {
  name: asText,
  URL: asText,
  plaintext: asText,
  shared: asFlag,
  passwordProtected: asFlag,
  creationDate: asSeconds,
  modificationDate: asSeconds,
};

// Reads ids and properties in bulk; failed holds the rows that lack something. Each array is its
// own snapshot, so a sync in between shifts the rows: lengths are always compared, and with
// careful the ids are read again.
function partialColumns(collection, properties, careful) {
  const ids = () => readColumn(collection, (items) => items.id());
  // A locked note can fail a column of texts.
  const locked = () => orFailed(() => collection.passwordProtected().map(asFlag), []);
  for (let attempt = 0; attempt < 3; attempt++) {
    const first = ids();
    const read = { id: first.values, failed: new Set(first.failed) };
    for (const name of properties) {
      const column = read.id.length ? readColumn(collection, (items) => items[name](), name === "plaintext" && locked) : first;
      read[name] = column.values.map(KINDS[name]);
      column.failed.forEach((row) => read.failed.add(row));
    }
    const aligned = properties.every((name) => read[name].length === read.id.length);
    if (aligned && (!careful || ids().values.join() === read.id.join())) return read;
  }
  return refuse("unavailable", "Notes kept changing while it was read.", "It is probably syncing. Try again in a moment.");
}

// For a guard, which cannot do with a part.
function columns(collection, properties, careful) {
  const read = partialColumns(collection, properties, careful);
  if (read.failed.size > 0) throw { errorNumber: -10000, message: `Some rows of ${properties.join(", ")} cannot be read.` };
  return read;
}

// A folder deleted since Notes started is still listed, and gives null.
function idsIn(folderId) {
  return orMissing(() => Notes.folders.byId(folderId).notes.id(), null);
}

// Folders come flat. Asking each for those inside takes one event; its container would take two.
function readTree() {
  const accounts = columns(Notes.accounts, ["name"]);
  const tree = { accounts: [], folders: [], unread_accounts: [] };
  tree.system = ObjC.unwrap($.NSProcessInfo.processInfo.operatingSystemVersionString);
  tree.default_account = idOf(() => Notes.defaultAccount());
  accounts.id.forEach((id, at) => {
    const account = Notes.accounts.byId(id);
    tree.accounts.push({ id, name: accounts.name[at], default_folder: orFailed(() => idOf(() => account.defaultFolder()), "") });
    // A folder's path and sharing depend on those around it, so an account's folders fail together.
    const folders = orFailed(() => foldersOf(account, id), null);
    if (folders) tree.folders.push(...folders);
    else tree.unread_accounts.push(accounts.name[at]);
  });
  return tree;
}

function foldersOf(account, accountId) {
  const read = columns(account.folders, ["name", "shared"], true);
  return read.id.flatMap((id, row) => {
    const inner = orMissing(() => Notes.folders.byId(id).folders.id(), null);
    return inner ? [{ id, name: read.name[row], shared: read.shared[row], account: accountId, inner }] : [];
  });
}

function idOf(get) {
  return orMissing(() => {
    const object = get();
    return object ? object.id() : "";
  }, "");
}

// A freshly trashed note has no container, or one that is no folder.
function folderOf(note, id) {
  let folder = "";
  try {
    folder = idOf(() => note.container());
  } catch (error) {
    if (error.errorNumber !== -1700 && error.errorNumber !== -10000) throw error;
  }
  return folder && (idsIn(folder) || []).includes(id) ? folder : "";
}

function describe(note, id) {
  return {
    id,
    modified: asSeconds(note.modificationDate()),
    created: asSeconds(note.creationDate()),
    title: asText(note.name()),
    shared: asFlag(note.shared()),
    locked: asFlag(note.passwordProtected()),
  };
}

// Images are inlined whole, at many megabytes each.
function bodyOf(note) {
  const [first, ...rest] = asText(note.body()).split('src="data:');
  return [first, ...rest.map((part) => part.slice(part.indexOf('"')))].join('src="');
}

function attachmentsOf(note) {
  const read = columns(note.attachments, ["name", "URL"], true);
  return read.id.map((id, at) => ({ id, name: read.name[at], url: read.URL[at] })).filter((a, at) => read.id.indexOf(a.id) === at);
}

// The note to write to. A script's write within 4 s of a shortcut's would jam it until Notes
// restarts, and dates have whole seconds, so this waits until the last change is 5 s old.
function asPlanned(planned) {
  const note = Notes.notes.byId(planned.id);
  const modified = () => orMissing(() => asSeconds(note.modificationDate()), null);
  const wait = planned.modified + 5 - Date.now() / 1000;
  if (wait > 0) delay(Math.min(wait, 5));
  if (modified() !== planned.modified || asFlag(note.passwordProtected()) !== planned.locked) refuse("conflict", "The note changed meanwhile.");
  return note;
}
