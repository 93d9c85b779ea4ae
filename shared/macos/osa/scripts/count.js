/* exported main */
/* global runningApp, theRequest */

function main(path) {
  return Number(path.reduce((specifier, step) => specifier[step], runningApp(theRequest().app)).length);
}
