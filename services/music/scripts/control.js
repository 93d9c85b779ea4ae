/* exported main */
/* global runningApp, refuse, finderIn, playlistWithID, asNumber */

const COMMANDS = { play: "play", pause: "pause", next: "nextTrack", previous: "previousTrack" };

function itemToPlay(app, { track, playlist, rows }) {
  if (playlist) return playlistWithID(app.playlists, playlist);
  if (!track) return null;
  return finderIn(app.libraryPlaylists[0].tracks, rows)(track) || refuse("not_found", "The track is no longer in the library.");
}

function main(command) {
  const app = runningApp("com.apple.Music");
  const item = itemToPlay(app, command);
  if (command.playlist && asNumber(item.tracks.length) === 0) refuse("conflict", "The playlist is empty.", "Add tracks to it, or play another.");
  // The volume comes first, so that nothing starts too loud.
  if (command.volume !== undefined) app.soundVolume = command.volume;
  if (item) app.play(item);
  else if (command.action) app[COMMANDS[command.action]]();
}
