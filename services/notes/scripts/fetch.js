/* exported main */
/* global Notes, readTree, treeAround, describe, bodyOf, attachmentsOf, folderOf, idsIn, orMissing, orFailed */

function readNote(id, allFolders) {
  const note = Notes.notes.byId(id);
  const read = describe(note, id);
  const container = folderOf(note, id);
  const tree = container && !allFolders ? treeAround(container, true) : readTree();
  read.folders = container ? [container] : tree.folders.map((f) => f.id).filter((folder) => (idsIn(folder) || []).includes(id));
  if (!read.locked) {
    read.body = bodyOf(note);
    read.attachments = orFailed(() => attachmentsOf(note), null);
    read.attachments_unknown = !read.attachments;
  }
  return { tree, note: read };
}

// With stale, it first gives a shortcut's write up to 6 s to replace that body.
function main({ id, stale, all_folders: allFolders }) {
  const isStale = () => orMissing(() => bodyOf(Notes.notes.byId(id)) === stale, false);
  for (let looks = 0; stale !== undefined && looks < 12 && isStale(); looks++) delay(0.5);
  return orMissing(() => readNote(id, allFolders), {});
}
