/* exported main */
/* global readTree, readMembers */

function main({ members }) {
  return members ? readMembers(readTree(true)) : { tree: readTree() };
}
