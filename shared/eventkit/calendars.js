/* exported main */
/* global openStore, listCalendars */

function main(entity) {
  return listCalendars(openStore(entity), entity);
}
