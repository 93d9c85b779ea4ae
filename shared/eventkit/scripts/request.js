/* exported main */
/* global requestAccess */

function main(entity) {
  return requestAccess(entity);
}
