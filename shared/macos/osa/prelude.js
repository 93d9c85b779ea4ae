/* exported run, refuse, timeLeft, orMissing, runningApp, justOpened */
/* global main */

let budgetEnds = 0;
// Whether Kairos opened the app for this script.
let justOpened = false;

// Ends the script with one of Kairos' error codes. Use it only while nothing is changed,
// or with "not_applied" after a read-back. The message must not hold users' text.
function refuse(code, message, fix) {
  throw { refused: { code, message, fix } };
}

// The milliseconds in which a script that can stop halfway should return what it has.
function timeLeft() {
  return budgetEnds - Date.now();
}

// Swallows only "no such object": a refused permission or a timeout is not an absence.
function orMissing(read, missing) {
  try {
    return read();
  } catch (error) {
    if (error.errorNumber === -1728) return missing;
    throw error;
  }
}

// Any event would launch a closed app; running() does not.
function runningApp(bundleId) {
  const app = Application(bundleId);
  if (!app.running()) throw { errorNumber: -600, message: "closed" };
  return app;
}

// An app that is still starting refuses events as a closed one does.
function awaitLaunch(bundleId) {
  for (let looks = 0; looks < 40 && !Application(bundleId).running(); looks++) delay(0.25);
  delay(1);
}

function run() {
  const began = Date.now();
  ObjC.import("Foundation");
  const data = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
  const utf8 = 4;
  const request = JSON.parse(ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, utf8)));
  budgetEnds = began + request.budget_ms;
  const answer = {};
  try {
    justOpened = Boolean(request.opened);
    if (justOpened) awaitLaunch(request.opened);
    if (request.only_if_running) runningApp(request.only_if_running);
    answer.result = main(request.input);
  } catch (error) {
    if (error.refused) answer.refused = error.refused;
    else answer.error = { number: error.errorNumber || -2700, message: String(error.message) };
  }
  answer.elapsed_ms = Date.now() - began;
  return JSON.stringify(answer);
}
