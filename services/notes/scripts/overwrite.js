/* exported main */
/* global asPlanned, bodyOf, attachmentsOf, refuse */

// Writing the body drops every attachment. Only a table, which Markdown brings back, may go.
function main({ note: planned, body, html, name }) {
  const note = asPlanned(planned);
  if (planned.locked || bodyOf(note) !== body) refuse("conflict", "The note changed meanwhile.");
  const attachments = attachmentsOf(note);
  if (attachments.some((a) => a.name || a.url) || attachments.length > body.split("<table").length - 1) {
    refuse("conflict", "The note has an attachment now.");
  }
  note.body = html;
  if (name) note.name = name;
}
