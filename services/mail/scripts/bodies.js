/* exported main */
/* global lenient, messageAt, timeLeft */

// The source holds the attachments too, so a large one is left to Mail.
function whole(message, mostBytes) {
  const size = lenient(() => message.messageSize(), 0);
  const source = size <= mostBytes ? lenient(() => message.source()) : null;
  if (source) return { source };
  const attachments = lenient(() => message.mailAttachments(), []).map((file) => ({
    name: lenient(() => file.name(), "attachment"),
    size: lenient(() => file.fileSize(), 0),
  }));
  return { content: lenient(() => message.content()), attachments };
}

// A body that Mail has yet to download takes seconds. The answer may be shorter than the question.
function main({ messages, source_bytes, most_chars }) {
  const bodies = [];
  let chars = 0;
  for (const { place, row } of messages) {
    if (bodies.length && (timeLeft() < 2000 || chars > most_chars)) break;
    const message = messageAt(place, row);
    const body = source_bytes ? whole(message, source_bytes) : { content: lenient(() => message.content()) };
    chars += (body.source ?? body.content ?? "").length;
    bodies.push(body);
  }
  return bodies;
}
