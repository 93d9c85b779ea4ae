/* exported bytesOf */

function bytesOf(base64) {
  return $.NSData.alloc.initWithBase64EncodedStringOptions(base64, 0);
}
