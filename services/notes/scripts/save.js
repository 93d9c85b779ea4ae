/* exported main */
/* global Notes, refuse */

function main({ id, attachment, path }) {
  const note = Notes.notes.byId(id);
  if (note.passwordProtected()) refuse("conflict", "The note was locked meanwhile.");
  try {
    Notes.save(note.attachments.byId(attachment), { in: Path(path) });
  } catch (error) {
    if (error.errorNumber !== -10000) throw error;
    refuse("unsupported", "Notes cannot save this attachment as a file.", "Export it in Notes.");
  }
}
