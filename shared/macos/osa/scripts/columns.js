/* exported orFailed, readColumn, asText, asFlag, asNumber, asSeconds */
/* global timeLeft, giveWay, isAboutApp */

// For a read whose failure the caller makes up for, or names in its answer.
function orFailed(read, failed) {
  giveWay();
  try {
    return read();
  } catch (error) {
    if (error.refused || isAboutApp(error)) throw error;
    return failed;
  }
}

// Gives the values that read(collection) would, and the rows that failed, whose values are null.
// One bad item or a reply that is too large fails a whole column, which is then read in halves.
// suspects gives a flag for each row that is not worth trying then.
function readColumn(collection, read, suspects) {
  const whole = orFailed(() => read(collection), null);
  if (Array.isArray(whole)) return { values: whole, failed: [] };
  const count = asNumber(collection.length);
  const skipped = suspects ? suspects() : [];
  const values = new Array(count).fill(undefined);
  const timeToKeep = Math.max(timeLeft() / 2, 3000);
  let missesInARow = 0;
  const between = (first, last) => {
    if (first > last || missesInARow === 5 || timeLeft() < timeToKeep) return;
    const suspect = skipped.indexOf(true, first);
    if (suspect >= 0 && suspect <= last) {
      between(first, suspect - 1);
      between(suspect + 1, last);
      return;
    }
    // A range includes its last index.
    const part = orFailed(() => (first === last ? [read(collection[first])] : read(collection.slice(first, last))), null);
    if (Array.isArray(part) && part.length === last - first + 1) {
      part.forEach((value, at) => (values[first + at] = value ?? null));
      missesInARow = 0;
    } else if (first === last) {
      missesInARow++;
    } else {
      const middle = Math.floor((first + last) / 2);
      between(first, middle);
      between(middle + 1, last);
    }
  };
  between(0, count - 1);
  return { values: values.map((value) => value ?? null), failed: values.flatMap((value, row) => (value === undefined ? [row] : [])) };
}

// The bridge can give a number for a flag or a text, a text for a number, and null for anything.
function asText(value) {
  return String(value ?? "");
}

function asFlag(value) {
  return value === "true" || Boolean(Number(value));
}

function asNumber(value) {
  return Number(value) || 0;
}

function asSeconds(date) {
  return date ? Math.floor(asNumber(typeof date === "object" ? date : new Date(date)) / 1000) : 0;
}
