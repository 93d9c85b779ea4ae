/* exported main */
/* global Notes, asPlanned, folderOf, refuse */

// Deleting a note that is in the trash destroys it. So it is deleted only when this very script
// has just seen it in `to`, which is no trash, and the delete is never repeated.
function main({ note: planned, from, to }) {
  const note = asPlanned(planned);
  if (note.shared() || folderOf(note, planned.id) !== from) {
    refuse("conflict", "The note was moved or deleted meanwhile, or Notes does not show where it is.");
  }
  if (to !== from) {
    Notes.move(note, { to: Notes.folders.byId(to) });
    const now = folderOf(note, planned.id);
    if (now === from) refuse("not_applied", "Notes accepted the change but did not keep it. Nothing is changed.");
    if (now !== to) throw new Error("The note did not arrive in the default folder.");
  }
  Notes.delete(note);
}
