/* exported main */
/* global refuse, runningApp, orMissing */

const seconds = (date) => (date ? Math.floor(date.getTime() / 1000) : 0);

// One broken track fails a whole column, so such a list is read in halves, without that track.
function tracksOf(playlist, forLog) {
  const count = playlist.tracks.length;
  const between = (first, last) => {
    const whole = first === 0 && last === count - 1;
    const read = orMissing(() => columnsOf(whole ? playlist.tracks : playlist.tracks.slice(first, last), forLog), null);
    if (read || first === last) return read || [];
    const middle = Math.floor((first + last) / 2);
    return between(first, middle).concat(between(middle + 1, last));
  };
  return count === 0 ? [] : between(0, count - 1); // a column of no tracks fails too
}

// Music reorders tracks between two events, so the ids are read before and after.
function columnsOf(tracks, forLog) {
  const ids = tracks.persistentID();
  const columns = {
    name: tracks.name(),
    artist: tracks.artist(),
    album: tracks.album(),
    plays: tracks.playedCount(),
    last_played: tracks.playedDate().map(seconds),
  };
  if (forLog) Object.assign(columns, { seconds: tracks.duration(), added: tracks.dateAdded().map(seconds) });
  const fields = Object.keys(columns);
  if (tracks.persistentID().join() !== ids.join() || fields.some((field) => columns[field].length !== ids.length)) {
    refuse("conflict", "Music's library changed while it was read.", "Try again in a moment.");
  }
  return ids.map((id, row) => {
    const track = { id };
    for (const field of fields) track[field] = columns[field][row];
    return track;
  });
}

function nowPlaying(app) {
  const state = String(app.playerState());
  try {
    const track = app.currentTrack;
    const fields = { id: track.persistentID(), name: track.name(), artist: track.artist(), album: track.album(), plays: track.playedCount() };
    return { state, position: app.playerPosition(), tracks: [{ ...fields, last_played: seconds(track.playedDate()), seconds: track.duration() }] };
  } catch (error) {
    // Stations and streamed songs have no track that scripts can see.
    if (error.errorNumber === -1728 || error.errorNumber === -1731) return { state };
    throw error;
  }
}

function playlistsOf(collection, kindOf) {
  if (collection.length === 0) return [];
  const [ids, names, kinds] = [collection.persistentID(), collection.name(), kindOf(collection)];
  if (collection.persistentID().join() !== ids.join()) refuse("conflict", "Music's playlists changed while they were read.", "Try again in a moment.");
  return ids.map((id, row) => ({ id, name: names[row], kind: kinds[row] || "subscription" }));
}

function userKinds(playlists) {
  const smart = playlists.smart();
  return playlists.specialKind().map((kind, row) => (String(kind) !== "none" ? String(kind).toLowerCase() : smart[row] ? "smart" : "playlist"));
}

function main({ want, playlist, open }) {
  const app = open ? Application("com.apple.Music") : runningApp("com.apple.Music");
  switch (want) {
    case "running":
      return {};
    case "permission":
      return { state: String(app.playerState()) };
    case "now":
      return nowPlaying(app);
    case "playlists":
      return { playlists: playlistsOf(app.userPlaylists, userKinds).concat(playlistsOf(app.subscriptionPlaylists, () => [])) };
    case "playlist":
      return { tracks: tracksOf(app.playlists.whose({ persistentID: playlist })[0], false) };
    default:
      // The library's name is translated.
      return { tracks: tracksOf(app.libraryPlaylists[0], want === "log") };
  }
}
