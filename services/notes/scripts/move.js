/* exported main */
/* global Notes, asPlanned, idsIn, refuse */

function main({ note: planned, from, to }) {
  const note = asPlanned(planned);
  if (!(idsIn(from) || []).includes(planned.id)) refuse("conflict", "The note was moved meanwhile.");
  if (!idsIn(to)) refuse("conflict", "The folder is gone.");
  Notes.move(note, { to: Notes.folders.byId(to) });
}
