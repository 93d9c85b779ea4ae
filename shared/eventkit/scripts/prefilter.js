/* exported mayMatch */

const BEYOND_ASCII = /[\u0080-\uffff]/;

// Folds only as far as is sure to agree with Go. It is null for text that is not ASCII by then.
function foldToASCII(text, letters) {
  const lower = text.normalize("NFKD").toLowerCase();
  let folded = "";
  let from = 0;
  for (let at = 0; at < lower.length; at++) {
    const code = lower.charCodeAt(at);
    if (code < 0x80) continue;
    const spelled = code >= 0x300 && code <= 0x36f ? "" : letters[code];
    if (spelled === undefined || spelled >= "\u0080") return null;
    folded += lower.slice(from, at) + spelled;
    from = at + 1;
  }
  return folded + lower.slice(from);
}

function holdsAll(text, words) {
  for (let i = 0; i < words.length; i++) if (!text.includes(words[i])) return false;
  return true;
}

function mayMatch({ any_of: queries, letters }, text) {
  const folded = BEYOND_ASCII.test(text) ? foldToASCII(text, letters) : text.toLowerCase();
  if (folded === null) return true;
  for (let i = 0; i < queries.length; i++) if (holdsAll(folded, queries[i])) return true;
  return false;
}
