/* exported main */
/* global accessStatus */

function main(entity) {
  return accessStatus(entity);
}
