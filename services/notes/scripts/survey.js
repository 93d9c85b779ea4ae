/* exported main */
/* global Notes, seconds, columns, idsIn, readTree */

// Everything about all notes but their text. The names come last: see refresh.go.
function main({ notes, details, members, careful }) {
  const survey = { tree: readTree(), members: {} };
  if (notes) {
    const more = details ? ["creationDate", "shared", "name"] : [];
    const read = columns(Notes.notes, ["modificationDate", "passwordProtected", ...more], careful);
    survey.notes = read.id.map((id, at) => {
      const row = { id, modified: seconds(read.modificationDate[at]), locked: read.passwordProtected[at] };
      if (details) Object.assign(row, { created: seconds(read.creationDate[at]), shared: read.shared[at], title: read.name[at] });
      return row;
    });
  }
  if (members) survey.tree.folders.forEach(({ id }) => (survey.members[id] = idsIn(id)));
  return survey;
}
