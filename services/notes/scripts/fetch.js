/* exported main */
/* global Notes, readTree, treeAround, describe, bodyOf, attachmentsOf, folderOf, idsIn, orMissing, orFailed */

// It is null if the worker knows the folder.
function treeFor(container, { all_folders: allFolders, defaults, expected = [], known_folders: knownFolders }) {
  if (!container || allFolders) return readTree();
  if (knownFolders?.includes(container)) return null;
  const tree = defaults ? readTree(true) : treeAround(container, true);
  const isGone = (id) => id !== container && expected.includes(id) && !orMissing(() => Notes.folders.byId(id).folders.id(), null);
  tree.folders = tree.folders.filter(({ id }) => !isGone(id));
  return tree;
}

// A folder with others inside may list their notes too.
function holds(folder, id) {
  return (idsIn(folder) || []).includes(id) && Notes.folders.byId(folder).folders.id().length === 0;
}

function readNote(id, request) {
  const note = Notes.notes.byId(id);
  const read = describe(note, id);
  const container = folderOf(note, id) || (request.expected || []).find((folder) => holds(folder, id));
  const tree = treeFor(container, request);
  read.folders = container ? [container] : tree.folders.map((f) => f.id).filter((folder) => (idsIn(folder) || []).includes(id));
  if (!read.locked) {
    read.body = bodyOf(note);
    read.attachments = orFailed(() => attachmentsOf(note), null);
    read.attachments_unknown = !read.attachments;
  }
  return { tree, note: read };
}

// With stale, it first gives a shortcut's write up to 6 s to replace that body.
function main(request) {
  const { id, stale } = request;
  const isStale = () => orMissing(() => bodyOf(Notes.notes.byId(id)) === stale, false);
  for (let looks = 0; stale !== undefined && looks < 12 && isStale(); looks++) delay(0.5);
  return orMissing(() => readNote(id, request), {});
}
