/* exported main */
/* global bytesOf, recognize */

function main({ data }) {
  return recognize(bytesOf(data));
}
