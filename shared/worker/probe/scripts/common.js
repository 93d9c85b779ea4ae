/* exported main, TEST_NAME, probes, see, fails, priceColumn, priceEvent, seeLaunch */
/* global isAboutApp, refuse, justOpened */

const TEST_NAME = "Kairos Test";
// The files that follow add their functions here, by name.
const probes = new Map();
const seen = { switches: {}, prices: {} };

function see(name, value) {
  seen.switches[name] = String(value);
}

// Errors about the app as a whole say nothing about the thing that was tried.
function fails(attempt) {
  try {
    attempt();
    return false;
  } catch (error) {
    if (isAboutApp(error)) throw error;
    return true;
  }
}

function timed(work) {
  const began = Date.now();
  const result = work();
  return [Date.now() - began, result];
}

// Notes the price of a column for each item. With few items, that of the event would drown it.
function priceColumn(name, collection, property) {
  const [event, count] = timed(() => collection.length);
  if (count < 200) return null;
  const [column] = timed(() => collection[property]());
  return (seen.prices[name] = Math.max(0, column - event) / count);
}

function priceEvent(event) {
  seen.prices["an Apple Event"] = timed(() => [1, 2, 3, 4].forEach(event))[0] / 4;
}

// Only a closed app shows whether an event launches it. Gives whether it was closed.
function seeLaunch(name, app, event) {
  const wasClosed = justOpened || !app.running();
  event();
  if (wasClosed) see(name, justOpened ? "refused" : "by-event");
  priceEvent(event);
  return wasClosed;
}

function main(request) {
  if (!probes.has(request.probe)) refuse("invalid_input", "There is no such probe.");
  return { ...seen, ...probes.get(request.probe)(request) };
}
