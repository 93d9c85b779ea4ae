/* exported main */
/* global windowIds */

function main() {
  return windowIds();
}
