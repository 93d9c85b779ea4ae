/* exported main */
/* global Notes, idsIn, orMissing, asText, refuse */

// Deleting a folder takes its notes along, so this very script must have seen it empty.
function remove(folder, id) {
  const inner = folder.folders.id().filter((other) => idsIn(other));
  if (folder.shared() || inner.length > 0 || idsIn(id)?.length !== 0) refuse("conflict", "The folder is no longer empty, or is shared now.");
  Notes.delete(folder);
}

function main({ id, was, name, parent, account }) {
  if (!id) {
    if (parent && !idsIn(parent)) refuse("conflict", "The folder to create it in is gone.");
    Notes.make({ new: "folder", at: parent ? Notes.folders.byId(parent) : Notes.accounts.byId(account), withProperties: { name } });
    return;
  }
  const folder = Notes.folders.byId(id);
  if (orMissing(() => asText(folder.name()), null) !== was) refuse("conflict", "The folder was renamed or deleted meanwhile.");
  if (name) folder.name = name;
  else remove(folder, id);
}
