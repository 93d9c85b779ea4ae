/* exported describeUnknown */
/* global describeAll, tryRead, seconds, text */

// A stamp is an item's modification date with a few of its fields. It takes a few calls across the
// bridge, and all fields some forty. So those are read only if Go does not hold the stamp, or there is none.
function describeUnknown(items, known, stampOf, describe) {
  const held = new Set(known || []);
  const found = { kept: [], described: [] };
  for (const item of items) {
    const stamp = tryRead([], "", () => {
      const modified = seconds(item.lastModifiedDate);
      return modified ? [modified, text(item.calendar.calendarIdentifier), text(item.title), ...stampOf(item)].join("|") : "";
    });
    if (stamp && held.has(stamp)) {
      found.kept.push(stamp);
      continue;
    }
    const created = tryRead([], "", () => seconds(item.creationDate));
    found.described.push({ stamp: stamp || "", created: created || 0, item: describeAll([item], () => true, describe)[0] });
  }
  return found;
}
