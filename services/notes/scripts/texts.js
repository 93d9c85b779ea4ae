/* exported main */
/* global Notes, partialColumns, orMissing, orFailed, timeLeft */

// A text that cannot be read in bulk is null.
function textsIn(folder, careful) {
  const read = partialColumns(Notes.folders.byId(folder).notes, ["plaintext"], careful);
  return { folder, ids: read.id, texts: read.plaintext.map((text, row) => (read.failed.has(row) ? null : text)) };
}

// Stops at a few megabytes, so that the worker never holds the whole library twice.
function main({ folders, careful }) {
  const batch = [];
  let size = 0;
  for (const folder of folders) {
    const gone = { folder, texts: [] };
    const read = orFailed(() => orMissing(() => textsIn(folder, careful), gone), { ...gone, failed: true });
    batch.push(read);
    read.texts.forEach((text) => (size += text ? text.length : 0));
    if (size > 2.4e6 || timeLeft() < 3000) break;
  }
  return batch;
}
