/* exported withID, idsOf */
/* global asText, asNumber */

// A column of nothing fails.
function idsOf(collection) {
  return asNumber(collection.length) === 0 ? [] : collection.persistentID().map(asText);
}

// Gives a reference that the order of the rows cannot shift, or null. A filter can miss an
// item that is there, so the ids have the last word.
function withID(collection, id) {
  const filtered = collection.whose({ persistentID: id });
  if (asNumber(filtered.length) > 0) return filtered[0]();
  const row = idsOf(collection).indexOf(id);
  const item = row < 0 ? null : collection[row]();
  return item && asText(item.persistentID()) === id ? item : null;
}
