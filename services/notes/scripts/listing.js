/* exported main */
/* global Notes, partialColumns, idsIn, readTree, orFailed */

// Everything about all notes but their text. The names come last: see refresh.go.
function main({ notes, details, members, careful }) {
  const listing = { tree: readTree(), members: {}, unread_folders: [] };
  if (notes) {
    const more = details ? ["creationDate", "shared", "name"] : [];
    const read = partialColumns(Notes.notes, ["modificationDate", "passwordProtected", ...more], careful);
    listing.failed = [...read.failed].map((row) => read.id[row]);
    listing.notes = read.id.map((id, at) => {
      const row = { id, modified: read.modificationDate[at], locked: read.passwordProtected[at] };
      if (details) Object.assign(row, { created: read.creationDate[at], shared: read.shared[at], title: read.name[at] });
      return row;
    });
  }
  for (const { id } of members ? listing.tree.folders : []) {
    const ids = orFailed(() => idsIn(id) || [], null);
    if (ids) listing.members[id] = ids;
    else listing.unread_folders.push(id);
  }
  return listing;
}
