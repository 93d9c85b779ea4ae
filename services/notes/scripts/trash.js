/* exported main */
/* global Notes, asPlanned, idsIn, folderOf, refuse */

// Deleting a note that is in the trash destroys it. So the checks come last, in this very
// script, and the delete is never repeated.
function main({ note: planned, from, trash }) {
  const note = asPlanned(planned);
  const trashed = trash.some((folder) => folder === from || (idsIn(folder) || []).includes(planned.id));
  if (trashed || note.shared() || folderOf(note, planned.id) !== from) {
    refuse("conflict", "The note was moved or deleted meanwhile, or Notes does not show where it is.");
  }
  Notes.delete(note);
}
