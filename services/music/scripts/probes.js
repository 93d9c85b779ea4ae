/* global runningApp, probes, priceColumn */

probes.set("app", () => {
  priceColumn("persistentID, for each track", runningApp("com.apple.Music").libraryPlaylists[0].tracks, "persistentID");
});
