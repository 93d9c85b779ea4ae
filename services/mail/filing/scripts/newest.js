/* exported main */
/* global mailApp, lenient, asText, pathOf */

const mostUnused = 4;
const mostMsForEach = 250;

// Mail numbers messages in one rising sequence, and finds an id through any mailbox. So trying the
// ids from one that exists finds what came since. It stops early where that is slow or does not work.
function main({ from, most, place }) {
  const found = { highest: 0, ids: [] };
  const began = Date.now();
  for (let id = from; id < from + most && id - Math.max(found.highest, from) <= mostUnused; id++) {
    if (Date.now() - began > mostMsForEach * (id - from + 1)) break;
    const mailbox = lenient(() => mailApp().outbox.messages.byId(id).mailbox());
    if (!mailbox) continue;
    found.highest = id;
    const isThere = () => pathOf(mailbox) === place.path && (asText(lenient(() => mailbox.account.id())) ?? "") === place.account;
    if (place && lenient(isThere)) found.ids.push(id);
  }
  return found;
}
