/* exported main */
/* global Notes, idsIn, idOf, orMissing, orFailed, asFlag */

// A note that is gone, or that Notes fails to tell about, gives null.
function standingOf(id, withFolder) {
  const note = Notes.notes.byId(id);
  const read = () => ({ locked: asFlag(note.passwordProtected()), folder: withFolder ? idOf(() => note.container()) : "" });
  return orFailed(() => orMissing(read, null), null);
}

// A freshly trashed note does not show its folder, so the trash is asked for its notes. It is
// absent while empty, so any folder that is not known to be ordinary may be it.
function main({ ids, with_folders: withFolders, ordinary }) {
  const others = Notes.folders.id().filter((folder) => !(ordinary || []).includes(folder));
  const trashed = new Map(others.flatMap((folder) => (idsIn(folder) || []).map((id) => [id, folder])));
  return ids.map((id) => {
    const standing = standingOf(id, withFolders && !trashed.has(id));
    return standing && { ...standing, folder: trashed.get(id) || standing.folder };
  });
}
