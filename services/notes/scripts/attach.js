/* exported main */
/* global Notes, asPlanned */

function main({ note: planned, path }) {
  Notes.make({ new: "attachment", at: asPlanned(planned), withData: Path(path) });
}
