/* exported main */
/* global runningApp */

// Counting needs the permission, which asking for the version may not.
function main({ open }) {
  return (open ? Application("com.apple.Notes") : runningApp("com.apple.Notes")).accounts.length;
}
