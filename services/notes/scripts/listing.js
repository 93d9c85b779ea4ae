/* exported main */
/* global readTree, readMembers */

function main({ members }) {
  return members ? readMembers() : { tree: readTree() };
}
