/* exported main */
/* global readTree, readMembers */

function main({ members, quick }) {
  return members ? readMembers(readTree(true)) : { tree: readTree(quick) };
}
