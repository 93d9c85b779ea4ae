/* exported main */
/* global lenient, asText, asNumber, isFalse, messageToRead, timeLeft */

// Mail counts a line end as one byte or as two.
function fits(source, size) {
  let lines = 0;
  for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) lines++;
  return size > 0 && (source.length === size || source.length + lines === size);
}

// The source holds the attachments too, so a large one is left to Mail. Mail's own view is
// added wherever the source may not be whole.
function look(message, mostBytes) {
  const size = asNumber(lenient(() => message.messageSize()));
  const source = size <= mostBytes ? asText(lenient(() => message.source())) : null;
  if (source && fits(source, size)) return { size, source, fits: true };
  const attachments = lenient(() => message.mailAttachments(), []).map((file) => ({
    name: asText(lenient(() => file.name(), "attachment")),
    size: asNumber(lenient(() => file.fileSize())),
    not_arrived: isFalse(lenient(() => file.downloaded())),
  }));
  return { size, source, content: asText(lenient(() => message.content())), attachments };
}

// While Mail downloads a message it shows neither text nor files, and gives no error.
function isAwaited(body) {
  return body.attachments?.length === 0 && body.content?.trim() === "";
}

let waitsLeft = 5;

function whole(message, mostBytes) {
  let body = look(message, mostBytes);
  while (isAwaited(body) && waitsLeft > 0 && timeLeft() > 3000) {
    waitsLeft--;
    delay(1);
    body = look(message, mostBytes);
  }
  return body;
}

function textOnly(message) {
  const content = asText(lenient(() => message.content()));
  if (content?.trim() !== "") return { content };
  const again = look(message, 1 << 20);
  return { content: isAwaited(again) ? null : (again.content ?? asText(lenient(() => message.content()))) };
}

// Puts a stub, which is itself base64, in the place of each large file. It says where the
// file stands in the source, and how many bytes it has.
function withStubs(source, mostChars) {
  const digits = (number) => String(number).padStart(12, "0");
  const kept = [];
  let from = 0;
  for (let at = source.indexOf("\n--"), end; at >= 0; at = end) {
    end = source.indexOf("\n--", at + 1);
    if (end - at < mostChars) continue;
    const head = /^[^]*?\n\r?\n/.exec(source.slice(at, at + 4096))?.[0] ?? "";
    if (!/^content-transfer-encoding:\s*base64/im.test(head) || !/name\*?\d?\*?=/i.test(head)) continue;
    const start = at + head.length;
    let letters = 0;
    for (let line = start; line < end; ) {
      const next = source.indexOf("\n", line);
      let last = next;
      while (last > line && "\r= ".includes(source[last - 1])) last--;
      letters += last - line;
      line = next + 1;
    }
    kept.push(source.slice(from, start), "KairosLargeFile0", digits(start), digits(end), digits(Math.floor((letters * 3) / 4)));
    from = end;
  }
  return kept.join("") + source.slice(from);
}

// A body that Mail has yet to download takes seconds. The answer may be shorter than the question.
function main({ messages, source_bytes, most_chars, most_ms, stub_over, stretch }) {
  const began = Date.now();
  if (most_ms) waitsLeft = 0;
  const bodies = [];
  let chars = 0;
  for (const { place, row } of messages) {
    if (bodies.length && (timeLeft() < 2000 || chars > most_chars || Date.now() - began > (most_ms ?? Infinity))) break;
    const read = (message) => (source_bytes ? whole(message, source_bytes) : textOnly(message));
    const body = lenient(() => read(messageToRead(place, row)), {});
    if (body.fits && stub_over) body.source = withStubs(body.source, stub_over);
    if (body.fits && stretch) body.source = body.source.slice(...stretch);
    chars += (body.source ?? body.content ?? "").length;
    bodies.push(body);
  }
  return bodies;
}
