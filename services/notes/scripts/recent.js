/* exported main */
/* global Notes, columns, orMissing */

// The notes that came into these folders since then. With patient, it waits up to 6 s for one.
// A store numbers its notes upward, so dates are read only for an id without a number.
function main({ folders, since, known, patient, above, with_last: withLast }) {
  const numberOf = (id) => Number(/\/p(\d+)$/.exec(id)?.[1] ?? 0);
  const recentIn = (folder) => {
    const { notes } = Notes.folders.byId(folder);
    let read = columns(notes, []);
    if (!read.id.every(numberOf) || (above === null && !withLast)) read = columns(notes, ["creationDate"], true);
    const last = read.id.reduce((most, id) => Math.max(most, numberOf(id)), 1);
    const isHigh = (id) => numberOf(id) > (above ?? Infinity) || (withLast && numberOf(id) === last);
    const isYoung = (id, at) => (above === null || !numberOf(id)) && read.creationDate?.[at] >= since;
    return read.id.filter((id, at) => (isYoung(id, at) || isHigh(id)) && !(known || []).includes(id));
  };
  for (let looks = 1; ; looks++) {
    const found = new Set(folders.flatMap((folder) => orMissing(() => recentIn(folder), [])));
    if (found.size > 0 || !patient || looks > 12) return [...found];
    delay(0.5);
  }
}
