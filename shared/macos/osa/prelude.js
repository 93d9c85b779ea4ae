/* exported run, refuse, timeLeft, orMissing, isAboutApp, runningApp, scriptedApp, giveWay, quitAndWait, framed, justOpened */
/* global main */

let request = null;
let budgetEnds = 0;
// Whether Kairos opened the app for this script.
let justOpened = false;

// A script's constants can need the request before run is called.
function theRequest() {
  if (request === null) {
    ObjC.import("Foundation");
    const data = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
    const utf8 = 4;
    request = JSON.parse(ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, utf8)));
  }
  return request;
}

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

// The app is in use, closed, busy or forbidden. Such an error says nothing of the item that was asked for.
function isAboutApp(error) {
  return [-128, -600, -609, -1712, -1713, -1743, -1744, -10810].includes(Number(error.errorNumber));
}

// Sends no event. Without a turn of the run loop, AppKit would repeat its last answer.
function processOf(bundleId) {
  ObjC.import("AppKit");
  $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0));
  const found = $.NSRunningApplication.runningApplicationsWithBundleIdentifier(bundleId).firstObject;
  return found.isNil() ? null : found;
}

// An event launches an app that is named by its bundle, also one that the user has just quit.
// One that is named by its process stays closed.
function runningApp(bundleId) {
  const found = processOf(bundleId);
  if (!found) throw { errorNumber: -600, message: "closed" };
  return Application(Number(found.processIdentifier));
}

// For an app that a call may open, and background work may not.
function scriptedApp(bundleId) {
  return theRequest().only_if_running && processOf(bundleId) ? runningApp(bundleId) : Application(bundleId);
}

let nextLook = 0;

// Ends background work while the user is working in its app, or the Mac saves power. It is called between events.
function giveWay() {
  if (!theRequest().gives_way || Date.now() < nextLook) return;
  nextLook = Date.now() + 50;
  const isInFront = Number(processOf(request.app)?.active ?? 0);
  if (isInFront || Number($.NSProcessInfo.processInfo.isLowPowerModeEnabled)) throw { errorNumber: -128, message: "in use" };
}

// An app that is still starting refuses events as a closed one does.
function awaitLaunch(bundleId) {
  for (let looks = 0; looks < 40 && !Application(bundleId).running(); looks++) delay(0.25);
  delay(1);
}

// A process outlives its quit, and can be neither asked nor opened until it is gone.
function awaitQuit(bundleId) {
  for (let looks = 0; looks < 20 && processOf(bundleId); looks++) delay(0.25);
}

function quitAndWait(app, bundleId) {
  app.quit();
  awaitQuit(bundleId);
}

// A framework can print on standard output too, also without a newline. So Kairos reads only these lines.
function framed(kind, value) {
  return `\nkairos-${kind}:${JSON.stringify(value)}\n`;
}

function run() {
  const began = Date.now();
  const { input, app, budget_ms, grace_ms, after_quit, opened, only_if_running, may_launch } = theRequest();
  budgetEnds = began + budget_ms;
  nextLook = began + grace_ms;
  const answer = {};
  let wasClosed = false;
  try {
    if (after_quit) awaitQuit(app);
    justOpened = Boolean(opened);
    if (justOpened) awaitLaunch(app);
    if (only_if_running) runningApp(app);
    wasClosed = justOpened || Boolean(may_launch && !Application(app).running());
    giveWay();
    answer.result = main(input);
  } catch (error) {
    if (error.refused) answer.refused = error.refused;
    else answer.error = { number: error.errorNumber || -2700, message: String(error.message) };
  }
  answer.launched = wasClosed && Application(app).running();
  answer.elapsed_ms = Date.now() - began;
  return framed("answer", answer);
}
