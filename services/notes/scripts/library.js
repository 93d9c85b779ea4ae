/* exported Notes, seconds, columns, idsIn, readTree, describe, bodyOf, attachmentsOf, folderOf, asPlanned */
/* global refuse, orMissing */

const Notes = Application("com.apple.Notes");

function seconds(date) {
  return date ? Math.floor(date.getTime() / 1000) : 0;
}

// Reads ids and properties in bulk. Each array is its own snapshot, so a sync in between
// shifts the rows: lengths are always compared, and with careful the ids are read again.
function columns(collection, properties, careful) {
  for (let attempt = 0; attempt < 3; attempt++) {
    const read = { id: collection.id() };
    if (read.id.length === 0) properties.forEach((name) => (read[name] = []));
    else properties.forEach((name) => (read[name] = collection[name]()));
    const aligned = properties.every((name) => read[name].length === read.id.length);
    if (aligned && (!careful || collection.id().join() === read.id.join())) return read;
  }
  return refuse("unavailable", "Notes kept changing while it was read.", "It is probably syncing. Try again in a moment.");
}

// A folder deleted since Notes started is still listed, and gives null.
function idsIn(folderId) {
  return orMissing(() => Notes.folders.byId(folderId).notes.id(), null);
}

// Folders come flat. Asking each for those inside takes one event; its container would take two.
function readTree() {
  const accounts = columns(Notes.accounts, ["name"]);
  const tree = { accounts: [], folders: [] };
  tree.system = ObjC.unwrap($.NSProcessInfo.processInfo.operatingSystemVersionString);
  tree.default_account = idOf(() => Notes.defaultAccount());
  accounts.id.forEach((id, at) => {
    const account = Notes.accounts.byId(id);
    tree.accounts.push({ id, name: accounts.name[at], default_folder: idOf(() => account.defaultFolder()) });
    const folders = columns(account.folders, ["name", "shared"], true);
    folders.id.forEach((folder, row) => {
      const inner = orMissing(() => Notes.folders.byId(folder).folders.id(), null);
      if (inner) tree.folders.push({ id: folder, name: folders.name[row], shared: folders.shared[row], account: id, inner });
    });
  });
  return tree;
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
    modified: seconds(note.modificationDate()),
    created: seconds(note.creationDate()),
    title: note.name(),
    shared: note.shared(),
    locked: note.passwordProtected(),
  };
}

// Images are inlined whole, at many megabytes each.
function bodyOf(note) {
  const [first, ...rest] = (note.body() || "").split('src="data:');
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
  const modified = () => orMissing(() => seconds(note.modificationDate()), null);
  const wait = planned.modified + 5 - Date.now() / 1000;
  if (wait > 0) delay(Math.min(wait, 5));
  if (modified() !== planned.modified || note.passwordProtected() !== planned.locked) refuse("conflict", "The note changed meanwhile.");
  return note;
}
