/* exported main */
/* global runningApp */

// Returns whether the default account has a folder of this name, after making it if asked to.
function main({ name, make }) {
  const notes = runningApp("com.apple.Notes");
  const account = notes.defaultAccount();
  const exists = () => account.folders.name().includes(name);
  if (make && !exists()) notes.make({ new: "folder", at: account, withProperties: { name } });
  return exists();
}
