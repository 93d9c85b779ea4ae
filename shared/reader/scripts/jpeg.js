/* exported main */
/* global bytesOf */

function main({ data }) {
  ObjC.import("AppKit");
  const jpeg = 3;
  const bitmap = $.NSBitmapImageRep.imageRepWithData(bytesOf(data));
  if (bitmap.isNil()) return null;
  const converted = bitmap.representationUsingTypeProperties(jpeg, $.NSDictionary.dictionary);
  return converted.isNil() ? null : ObjC.unwrap(converted.base64EncodedStringWithOptions(0));
}
