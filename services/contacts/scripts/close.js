/* exported closeUnlessInUse */

function closeUnlessInUse(app) {
  try {
    if (!app.unsaved() && !app.frontmost()) app.quit();
  } catch (error) {
    // Without the permission nothing can be asked, and the first error is the one to tell.
    if (error.errorNumber === undefined) throw error;
  }
}
