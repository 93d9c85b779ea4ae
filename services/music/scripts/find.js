/* exported idsOf, finderIn, playlistWithID */
/* global refuse, orFailed, readColumn, asText, asNumber */

// A column of nothing fails.
function idsOf(collection) {
  return asNumber(collection.length) === 0 ? [] : readColumn(collection, (items) => items.persistentID()).values.map(asText);
}

// Gives a function from an id to a reference, or to null. A filter is slow and can miss an item,
// so it goes by rows: first the one in which Go last saw the item, then that in the column of ids.
function finderIn(collection, lastSeen) {
  let ids = [];
  const inRow = (row, id) => {
    const item = row >= 0 ? orFailed(() => collection[row](), null) : null;
    return item && orFailed(() => asText(item.persistentID()), "") === id ? item : null;
  };
  return (id) => {
    const known = inRow(lastSeen?.[id], id) || inRow(ids.indexOf(id), id);
    if (known) return known;
    ids = idsOf(collection);
    return inRow(ids.indexOf(id), id);
  };
}

function playlistWithID(playlists, id) {
  return finderIn(playlists)(id) || refuse("not_found", "Music has no such playlist, or no longer.");
}
