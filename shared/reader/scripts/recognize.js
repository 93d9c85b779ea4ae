/* exported main */
/* global bytesOf, sendPart, timeLeft */

// The lines of text in a picture, or null if Vision fails.
function recognize(picture, fast) {
  const request = $.VNRecognizeTextRequest.alloc.init;
  request.recognitionLevel = fast ? 1 : 0;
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

function pagesOf(data) {
  ObjC.import("AppKit");
  ObjC.import("PDFKit");
  const mediaBox = 0;
  const pdf = $.PDFDocument.alloc.initWithData(bytesOf(data));
  return (page) => pdf.pageAtIndex(page).thumbnailOfSizeForBox({ width: 1800, height: 1800 }, mediaBox).TIFFRepresentation;
}

// Each page is sent at once, so that it counts even if the next one hangs or crashes.
function main({ data, is_pdf, pages, fast }) {
  ObjC.import("Vision");
  const pictureOf = is_pdf ? pagesOf(data) : () => bytesOf(data);
  for (const page of pages) {
    if (timeLeft() < 0) break;
    try {
      const text = recognize(pictureOf(page), fast);
      if (text !== null) sendPart({ page, text, fast });
    } catch {
      // The page stays unread.
    }
  }
}
