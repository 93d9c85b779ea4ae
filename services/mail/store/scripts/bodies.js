/* exported main */
/* global lenient, asText, asNumber, isFalse, messageToRead, timeLeft */

// Mail counts a line end as one byte or as two.
function fits(source, size) {
  return size > 0 && (source.length === size || source.length + source.split("\n").length - 1 === size);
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

// A body that Mail has yet to download takes seconds. The answer may be shorter than the question.
function main({ messages, source_bytes, most_chars, most_ms }) {
  const began = Date.now();
  if (most_ms) waitsLeft = 0;
  const bodies = [];
  let chars = 0;
  for (const { place, row } of messages) {
    if (bodies.length && (timeLeft() < 2000 || chars > most_chars || Date.now() - began > (most_ms ?? Infinity))) break;
    const read = (message) => (source_bytes ? whole(message, source_bytes) : textOnly(message));
    const body = lenient(() => read(messageToRead(place, row)), {});
    chars += (body.source ?? body.content ?? "").length;
    bodies.push(body);
  }
  return bodies;
}
