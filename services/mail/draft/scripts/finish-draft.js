/* exported main */
/* global windowIds, windowWith, hasSubject, closeWindow, attach, saveWindow */

// The window is the one with that id or, after a crash, the only new one with that subject.
function main({ id, earlier, subject, files, open }) {
  const ids = windowIds().filter((each) => (id === null ? !earlier.includes(each) : each === id));
  const drafts = ids.map(windowWith).filter((each) => hasSubject(each, subject));
  if (drafts.length !== 1) return;
  try {
    if (files?.length) {
      attach(drafts[0], files);
      saveWindow(drafts[0]);
    }
  } finally {
    if (!open) closeWindow(drafts[0]);
  }
}
