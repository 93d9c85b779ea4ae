/* exported main */
/* global Notes, partialColumns, orMissing, orFailed, readColumn, asText, asFlag, sendPart */

// An event cannot be interrupted, and its texts can cost 4 ms each.
const MOST_ROWS = 1000;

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

// It ends after most_ms, so that a call gets its turn.
function main({ stretches, careful, most_ms: mostMS }) {
  const began = Date.now();
  for (let stretch of stretches) {
    while (stretch) {
      const asked = stretch;
      const read = orFailed(() => orMissing(() => textsOf(asked, careful), { gone: true }), { failed: true });
      sendPart({ stretch, ...read });
      if (Date.now() - began > mostMS) return;
      stretch = read.rest;
    }
  }
}
