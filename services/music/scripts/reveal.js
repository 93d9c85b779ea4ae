/* exported main */
/* global runningApp, refuse, withID, asText */

function main(id) {
  const app = runningApp("com.apple.Music");
  const item = withID(app.playlists, id) || withID(app.libraryPlaylists[0].tracks, id);
  if (!item) refuse("not_found", "Music has no track or playlist with this id.");
  app.reveal(item);
  app.activate();
  return asText(item.name());
}
