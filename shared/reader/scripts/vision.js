/* exported bytesOf, recognize */

function bytesOf(base64) {
  return $.NSData.alloc.initWithBase64EncodedStringOptions(base64, 0);
}

// The lines of text in a picture, or null if Vision fails.
function recognize(picture) {
  ObjC.import("Vision");
  const accurate = 0;
  const request = $.VNRecognizeTextRequest.alloc.init;
  request.recognitionLevel = accurate;
  request.automaticallyDetectsLanguage = true;
  const handler = $.VNImageRequestHandler.alloc.initWithDataOptions(picture, $.NSDictionary.dictionary);
  if (!handler.performRequestsError($.NSArray.arrayWithObject(request), $())) return null;
  const results = request.results;
  const count = results.isNil() ? 0 : Number(results.count);
  const lines = [];
  for (let i = 0; i < count; i++) {
    const best = results.objectAtIndex(i).topCandidates(1).firstObject;
    if (!best.isNil()) lines.push(ObjC.unwrap(best.string));
  }
  return lines.join("\n");
}
