/* exported main */
/* global Notes */

function main(id) {
  Notes.show(Notes.notes.byId(id));
  Notes.activate();
}
