/* exported main */
/* global refuse, runningApp, orFailed, readColumn, asText, asFlag, asNumber, asSeconds, playlistWithID */

// Each field has its property and its type.
const COUNTED = {
  name: ["name", asText],
  artist: ["artist", asText],
  album: ["album", asText],
  plays: ["playedCount", asNumber],
  last_played: ["playedDate", asSeconds],
};
const LISTED = { ...COUNTED, genre: ["genre", asText], year: ["year", asNumber] };
const DURATION = { seconds: ["duration", asNumber] };
const LOGGED = { ...COUNTED, ...DURATION, added: ["dateAdded", asSeconds] };

// Gives a row for each item whose id can be read, with lacks naming the fields that failed.
// Music reorders items between two events, so the ids are read before and after.
function rowsOf(collection, fields) {
  if (asNumber(collection.length) === 0) return { rows: [], unread: 0 }; // a column of nothing fails
  const readIds = () => readColumn(collection, (items) => items.persistentID()).values;
  const ids = readIds();
  const rows = ids.map((id) => ({ id: asText(id) }));
  let aligned = true;
  for (const [field, [property, coerce]] of Object.entries(fields)) {
    const { values, failed } = readColumn(collection, (items) => items[property](), () => ids.map((id) => !id));
    aligned = values.length === ids.length;
    if (!aligned) break;
    values.forEach((value, row) => (rows[row][field] = coerce(value)));
    failed.forEach((row) => (rows[row].lacks = [...(rows[row].lacks || []), field]));
  }
  if (!aligned || readIds().join() !== ids.join()) refuse("conflict", "Music's library changed while it was read.", "Try again in a moment.");
  const named = rows.filter((row) => row.id);
  return { rows: named, unread: rows.length - named.length };
}

function lacksOf(rows) {
  const counts = {};
  for (const row of rows) row.lacks?.forEach((field) => (counts[field] = (counts[field] || 0) + 1));
  return counts;
}

function tracksOf(playlist, fields) {
  const { rows, unread } = rowsOf(playlist.tracks, fields);
  return { tracks: rows, unread, lacks: lacksOf(rows) };
}

function tracksForLog(playlist, fields) {
  const read = tracksOf(playlist, fields);
  const isDoubtful = ({ lacks }) => lacks?.some((field) => ["name", "plays", "last_played"].includes(field));
  return { ...read, doubtful: read.tracks.filter(isDoubtful).map(({ id }) => id) };
}

function nowPlaying(app) {
  const state = String(app.playerState());
  const volume = orFailed(() => asNumber(app.soundVolume()), null);
  // Stations and streamed songs have no track that scripts can see.
  const id = orFailed(() => asText(app.currentTrack.persistentID()), "");
  if (!id) return { state, volume };
  const [track, lacks] = [{ id }, {}];
  for (const [field, [property, coerce]] of Object.entries({ ...LISTED, ...DURATION })) {
    track[field] = orFailed(() => coerce(app.currentTrack[property]()), null);
    if (track[field] === null) lacks[field] = 1;
  }
  return { state, volume, position: orFailed(() => asNumber(app.playerPosition()), 0), tracks: [track], lacks };
}

function playlistsOf(app) {
  const name = ["name", asText];
  const failed = { rows: [], unread: 1 };
  const own = rowsOf(app.userPlaylists, { name, smart: ["smart", asFlag], genius: ["genius", asFlag], kind: ["specialKind", asText] });
  const subscribed = orFailed(() => rowsOf(app.subscriptionPlaylists, { name }), failed);
  const kindOf = ({ kind, smart, genius }) => {
    if (kind && kind !== "none") return kind.toLowerCase();
    if (genius) return "genius";
    return smart ? "smart" : "playlist";
  };
  const playlists = [...own.rows.map((row) => ({ ...row, kind: kindOf(row) })), ...subscribed.rows.map((row) => ({ ...row, kind: "subscription" }))];
  return { playlists, unread: own.unread + subscribed.unread, lacks: lacksOf(playlists) };
}

function main({ want, playlist, open, wait }) {
  if (wait) delay(wait);
  const app = open ? Application("com.apple.Music") : runningApp("com.apple.Music");
  switch (want) {
    case "running":
      return {};
    case "permission":
      return { state: String(app.playerState()) };
    case "now":
      return nowPlaying(app);
    case "playlists":
      return playlistsOf(app);
    case "playlist":
      return tracksOf(playlistWithID(app.playlists, playlist), LISTED);
    case "entries":
      return tracksOf(playlistWithID(app.playlists, playlist), { name: LISTED.name, artist: LISTED.artist });
    // The library's name is translated, so it goes by its place.
    case "log":
      return tracksForLog(app.libraryPlaylists[0], LOGGED);
    case "library and log":
      return tracksForLog(app.libraryPlaylists[0], { ...LISTED, ...LOGGED });
    default:
      return tracksOf(app.libraryPlaylists[0], LISTED);
  }
}
