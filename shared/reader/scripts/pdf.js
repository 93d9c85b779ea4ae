/* exported main */
/* global bytesOf, recognize, timeLeft */

// A scanner may stamp a page with a line of real text, such as its number.
const mostStampChars = 40;

function scan(page) {
  const mediaBox = 0;
  try {
    return recognize(page.thumbnailOfSizeForBox({ width: 1800, height: 1800 }, mediaBox).TIFFRepresentation);
  } catch {
    return null;
  }
}

function main({ data, most_pages, most_scans }) {
  ObjC.import("AppKit");
  ObjC.import("PDFKit");
  const pdf = $.PDFDocument.alloc.initWithData(bytesOf(data));
  if (pdf.isNil()) return { state: "damaged" };
  if (pdf.isLocked) return { state: "locked" };
  const count = Number(pdf.pageCount);
  if (count === 0) return { state: "damaged" };

  const pages = [];
  for (let i = 0; i < Math.min(count, most_pages) && timeLeft() > 1000; i++) {
    pages.push({ text: (ObjC.unwrap(pdf.pageAtIndex(i).string) ?? "").trim() });
  }
  let scansLeft = most_scans;
  pages.forEach((page, i) => {
    if (page.text.length > mostStampChars) return;
    const seen = scansLeft > 0 && timeLeft() > 3000 ? scan(pdf.pageAtIndex(i)) : null;
    scansLeft--;
    if (seen === null) page.unread = true;
    else if (seen.length > page.text.length) pages[i] = { text: seen, recognized: true };
  });
  return { count, pages };
}
