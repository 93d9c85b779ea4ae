/* exported main */
/* global Notes, columns, orMissing */

// The notes created since then in these folders. With patient, it waits up to 6 s for one.
function main({ folders, since, known, patient }) {
  const recentIn = (folder) => {
    const read = columns(Notes.folders.byId(folder).notes, ["creationDate"], true);
    return read.id.filter((id, at) => read.creationDate[at] >= since && !(known || []).includes(id));
  };
  for (let looks = 1; ; looks++) {
    const found = new Set(folders.flatMap((folder) => orMissing(() => recentIn(folder), [])));
    if (found.size > 0 || !patient || looks > 12) return [...found];
    delay(0.5);
  }
}
