/* exported Notes, partialColumns, columns, idsIn, readTree, readMembers, treeAround, idOf, describe, bodyOf, attachmentsOf, folderOf, asPlanned */
/* global scriptedApp, refuse, orMissing, orFailed, readColumn, asText, asFlag, asSeconds */

const Notes = scriptedApp("com.apple.Notes");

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
    if (aligned && (!careful || read.id.length === 0 || ids().values.join() === read.id.join())) return read;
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

// With quick, a folder that was deleted since Notes started may still be there.
function readTree(quick) {
  const tree = treeAround("", quick);
  tree.default_account = idOf(() => Notes.defaultAccount());
  for (const account of tree.accounts) {
    account.default_folder = orFailed(() => idOf(() => Notes.accounts.byId(account.id).defaultFolder()), "");
  }
  return tree;
}

// The accounts up to the one that has this folder, without their defaults.
function treeAround(folderId, quick) {
  const accounts = columns(Notes.accounts, ["name"]);
  const tree = { accounts: [], folders: [], unread_accounts: [] };
  tree.system = ObjC.unwrap($.NSProcessInfo.processInfo.operatingSystemVersionString);
  accounts.id.forEach((id, at) => {
    if (tree.folders.some((folder) => folder.id === folderId)) return;
    tree.accounts.push({ id, name: accounts.name[at] });
    // A folder's path and sharing depend on those around it, so an account's folders fail together.
    const folders = orFailed(() => foldersOf(id, quick), null);
    if (folders) tree.folders.push(...folders);
    else tree.unread_accounts.push(accounts.name[at]);
  });
  return tree;
}

// Folders come flat. Asking each for those inside takes one event; its container would take two.
// No source has tried asking all at once, so that answer is taken only in the right shape.
function foldersOf(accountId, quick) {
  const { folders } = Notes.accounts.byId(accountId);
  const read = columns(folders, ["name", "shared"], !quick);
  const nested = quick ? orFailed(() => folders.folders.id(), null) : null;
  const hasShape = Array.isArray(nested) && nested.length === read.id.length && nested.every(Array.isArray);
  if (quick && !(hasShape && folders.id().join() === read.id.join())) return foldersOf(accountId, false);
  return read.id.flatMap((id, row) => {
    const inner = quick ? nested[row] : orMissing(() => Notes.folders.byId(id).folders.id(), null);
    return inner ? [{ id, name: read.name[row], shared: read.shared[row], account: accountId, inner }] : [];
  });
}

// The tree with the ids of each folder's notes, which also shows the folders that are gone.
function readMembers(tree) {
  const listing = { tree, members: {}, unread_folders: [] };
  listing.tree.folders = listing.tree.folders.filter(({ id }) => {
    const ids = orFailed(() => idsIn(id), undefined);
    if (ids) listing.members[id] = ids;
    if (ids === undefined) listing.unread_folders.push(id);
    return ids !== null;
  });
  return listing;
}

function idOf(get) {
  return orMissing(() => {
    const object = get();
    return object ? object.id() : "";
  }, "");
}

// A freshly trashed note has no container, or one that is no folder.
function folderOf(note, id, members = idsIn) {
  let folder = "";
  try {
    folder = idOf(() => note.container());
  } catch (error) {
    if (error.errorNumber !== -1700 && error.errorNumber !== -10000) throw error;
  }
  return folder && (members(folder) || []).includes(id) ? folder : "";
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
