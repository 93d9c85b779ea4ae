/* exported main */
/* global Notes, columns, orMissing, timeLeft */

// Stops at a few megabytes, so that the worker never holds the whole library twice.
function main({ folders, careful }) {
  const batch = [];
  let size = 0;
  for (const folder of folders) {
    const read = orMissing(() => columns(Notes.folders.byId(folder).notes, ["plaintext"], careful), { id: [], plaintext: [] });
    batch.push({ folder, ids: read.id, texts: read.plaintext });
    read.plaintext.forEach((text) => (size += text ? text.length : 0));
    if (size > 2.4e6 || timeLeft() < 3000) break;
  }
  return batch;
}
