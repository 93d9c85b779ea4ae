/* exported main */
/* global runningApp, refuse, idsOf, finderIn, playlistWithID, orFailed, asText, asNumber */

function asPlanned(app, { id, was }) {
  const playlist = playlistWithID(app.userPlaylists, id);
  const isSame = asText(playlist.name()) === was.name && idsOf(playlist.tracks).join() === (was.tracks || []).join();
  return isSame ? playlist : refuse("conflict", "The playlist was changed meanwhile.");
}

// Deleting a track of the library would remove the song, so a row is only ever named through its playlist.
// Counting a large library is slow, so that is done after 1, 2, 4 and so on rows.
function removeRows(app, playlist, rows, ids) {
  const librarySize = () => asNumber(app.libraryPlaylists[0].tracks.length);
  const sizeBefore = librarySize();
  let nextCount = 1;
  for (const [done, row] of rows.entries()) {
    if (asText(playlist.tracks[row].persistentID()) !== ids[row]) return;
    app.delete(playlist.tracks[row]);
    if (done + 1 < nextCount) continue;
    if (librarySize() < sizeBefore) return;
    nextCount *= 2;
  }
}

// Rows are removed only once all tracks are added, so that reordering loses none.
function main(edit) {
  const app = runningApp("com.apple.Music");
  const added = (edit.append || []).map(finderIn(app.libraryPlaylists[0].tracks, edit.rows));
  if (added.includes(null)) refuse("not_found", "A track is no longer in the library.");
  const playlist = edit.id ? asPlanned(app, edit) : app.make({ new: "userPlaylist", withProperties: { name: edit.name } });
  if (edit.delete) {
    app.delete(playlist);
    return;
  }
  if (edit.id && edit.name !== edit.was.name) playlist.name = edit.name;
  added.forEach((track) => orFailed(() => app.duplicate(track, { to: playlist })));
  if (edit.remove && asNumber(playlist.tracks.length) === edit.was.tracks.length + added.length) removeRows(app, playlist, edit.remove, edit.was.tracks);
}
