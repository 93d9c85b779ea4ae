/* exported main */
/* global runningApp, quitAndWait */

function main() {
  const bundleId = "com.apple.AddressBook";
  const app = runningApp(bundleId);
  if (!app.unsaved() && !app.frontmost()) quitAndWait(app, bundleId);
}
