/* exported describeUnknown */
/* global describeAll, part, seconds, text */

// A stamp takes a few calls across the bridge and a description some forty, so an item is
// described only if Go does not hold its stamp. Without a modification date it always is.
function describeUnknown(items, known, stampOf, describe) {
  const held = new Set(known || []);
  const found = { kept: [], described: [] };
  for (const item of items) {
    const stamp = part([], "", () => {
      const modified = seconds(item.lastModifiedDate);
      return modified ? [modified, text(item.calendar.calendarIdentifier), text(item.title), ...stampOf(item)].join("|") : "";
    });
    if (stamp && held.has(stamp)) {
      found.kept.push(stamp);
      continue;
    }
    const created = part([], "", () => seconds(item.creationDate));
    found.described.push({ stamp: stamp || "", created: created || 0, item: describeAll([item], () => true, describe)[0] });
  }
  return found;
}
