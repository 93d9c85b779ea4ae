/* exported main */
/* global Notes, columns, orMissing */

// The notes created since then in these folders. With patient, it waits up to 6 s for one.
function main({ folders, since, known, patient, above, with_last: withLast }) {
  const numberOf = (id) => Number(/\/p(\d+)$/.exec(id)?.[1] ?? 0);
  const recentIn = (folder) => {
    const read = columns(Notes.folders.byId(folder).notes, ["creationDate"], true);
    const last = read.id.reduce((most, id) => Math.max(most, numberOf(id)), 1);
    const isHigh = (id) => numberOf(id) > (above ?? Infinity) || (withLast && numberOf(id) === last);
    return read.id.filter((id, at) => (read.creationDate[at] >= since || isHigh(id)) && !(known || []).includes(id));
  };
  for (let looks = 1; ; looks++) {
    const found = new Set(folders.flatMap((folder) => orMissing(() => recentIn(folder), [])));
    if (found.size > 0 || !patient || looks > 12) return [...found];
    delay(0.5);
  }
}
