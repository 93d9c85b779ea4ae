/* exported sendPart */
/* global framed */

// Hands the worker a part of the result at once.
function sendPart(part) {
  const utf8 = 4;
  $.NSFileHandle.fileHandleWithStandardOutput.writeData($(framed("part", part)).dataUsingEncoding(utf8));
}
