/* exported main */
/* global Notes, idsIn, orMissing, asText, refuse */

// Deleting a folder takes its notes along, so this very script must have seen it empty.
function remove(id) {
  const folder = Notes.folders.byId(id);
  const inner = folder.folders.id().filter((other) => idsIn(other));
  if (folder.shared() || inner.length > 0 || idsIn(id)?.length !== 0) refuse("conflict", "The folder is no longer empty, or is shared now.");
  Notes.delete(folder);
}

function main({ id, was, name, parent, account, inner, nested }) {
  if (!id) {
    if (parent && !idsIn(parent)) refuse("conflict", "The folder to create it in is gone.");
    let at = parent ? Notes.folders.byId(parent) : Notes.accounts.byId(account);
    for (const one of [name, ...(inner || [])]) at = Notes.make({ new: "folder", at, withProperties: { name: one } });
    return;
  }
  const folder = Notes.folders.byId(id);
  if (orMissing(() => asText(folder.name()), null) !== was) refuse("conflict", "The folder was renamed or deleted meanwhile.");
  if (name) folder.name = name;
  else [id, ...(nested || [])].reverse().forEach((one) => remove(one));
}
