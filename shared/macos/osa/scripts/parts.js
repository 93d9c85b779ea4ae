/* exported sendPart */

// Hands the worker a part of the result at once, as one line.
function sendPart(part) {
  const utf8 = 4;
  const write = (text) => $.NSFileHandle.fileHandleWithStandardOutput.writeData($(text).dataUsingEncoding(utf8));
  write(JSON.stringify({ part }));
  write("\n");
}
