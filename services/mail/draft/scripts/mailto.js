/* exported main */
/* global mailApp */

// The window is no outgoing message, so no script can reach it afterwards.
function main(link) {
  mailApp().mailto(link);
}
