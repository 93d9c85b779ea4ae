/* exported main */

// The first button refuses. It is the default, so that a stray Return agrees to nothing.
function main({ text, buttons, seconds, notice }) {
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  const opened = Date.now();
  app.activate();
  const answer = app.displayDialog(text, { withTitle: "Kairos", buttons, defaultButton: buttons[0], givingUpAfter: seconds });
  // The dialog's own timer stands still while the Mac sleeps.
  if (!answer.gaveUp && Date.now() - opened <= seconds * 1000) return answer.buttonReturned;
  app.displayNotification(notice, { withTitle: "Kairos" });
  return "";
}
