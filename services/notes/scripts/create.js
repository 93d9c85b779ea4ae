/* exported main */
/* global Notes, idsIn, refuse */

// Giving a name too would double the title, and the new note's id may not be readable yet.
function main({ folder, html }) {
  if (!idsIn(folder)) refuse("conflict", "The folder is gone.");
  Notes.folders.byId(folder).notes.push(Notes.Note({ body: html }));
}
