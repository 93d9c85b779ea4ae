/* exported main */

function main() {
  return ObjC.unwrap($.NSProcessInfo.processInfo.operatingSystemVersionString);
}
