/* exported main */
/* global bytesOf, timeLeft */

function main({ data, most_pages }) {
  ObjC.import("PDFKit");
  const pdf = $.PDFDocument.alloc.initWithData(bytesOf(data));
  if (pdf.isNil()) return { state: "damaged" };
  if (pdf.isLocked) return { state: "locked" };
  const count = Number(pdf.pageCount);
  if (count === 0) return { state: "damaged" };

  const pages = [];
  for (let i = 0; i < Math.min(count, most_pages) && timeLeft() > 1000; i++) {
    pages.push((ObjC.unwrap(pdf.pageAtIndex(i).string) ?? "").trim());
  }
  return { count, pages };
}
