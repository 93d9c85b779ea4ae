/* exported main */
/* global runningApp, refuse, finderIn, asText */

function main({ id, rows }) {
  const app = runningApp("com.apple.Music");
  const item = finderIn(app.playlists)(id) || finderIn(app.libraryPlaylists[0].tracks, rows)(id);
  if (!item) refuse("not_found", "Music has no track or playlist with this id.");
  app.reveal(item);
  app.activate();
  return asText(item.name());
}
