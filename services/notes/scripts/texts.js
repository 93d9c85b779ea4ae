/* exported main */
/* global Notes, partialColumns, orMissing, orFailed, readColumn, asText, asFlag */

// An event cannot be interrupted, and its texts can cost 4 ms each.
const MOST_ROWS = 1000;
// A script ends after this much, so that a call gets its turn and the worker never holds the library twice.
const MOST_CHARACTERS = 4e6;
const MOST_MS = 3000;

// A text that cannot be read in bulk is null.
function carefully(notes, careful) {
  const read = partialColumns(notes, ["plaintext"], careful);
  return { ids: read.id, texts: read.plaintext.map((text, row) => (read.failed.has(row) ? null : text)) };
}

function partOf(notes, { folder, from, count }, careful) {
  const end = Math.min(from + MOST_ROWS, count);
  // A range includes its last index. One that fails is left for a later round.
  const read = orFailed(() => carefully(notes.slice(from, end - 1), careful), { ids: [], texts: [] });
  return { ...read, rest: end < count ? { folder, from: end, count } : null };
}

function textsOf(stretch, careful) {
  const { notes } = Notes.folders.byId(stretch.folder);
  if (stretch.count > 0) return partOf(notes, stretch, careful);
  const ids = readColumn(notes, (items) => items.id()).values;
  if (ids.length > MOST_ROWS) return { ids, texts: [], rest: { ...stretch, count: ids.length } };
  if (ids.length === 0) return {};
  if (careful) return carefully(notes, true);
  const locked = () => orFailed(() => notes.passwordProtected().map(asFlag), []);
  const { values, failed } = readColumn(notes, (items) => items.plaintext(), locked);
  if (values.length !== ids.length) return carefully(notes, false);
  return { ids, texts: values.map((text, row) => (failed.includes(row) ? null : asText(text))) };
}

function main({ stretches, careful }) {
  const began = Date.now();
  const batch = [];
  let size = 0;
  for (let stretch of stretches) {
    while (stretch) {
      const asked = stretch;
      const read = orFailed(() => orMissing(() => textsOf(asked, careful), { gone: true }), { failed: true });
      batch.push(read);
      (read.texts || []).forEach((text) => (size += text ? text.length : 0));
      if (size > MOST_CHARACTERS || Date.now() - began > MOST_MS) return batch;
      stretch = read.rest;
    }
  }
  return batch;
}
