// Invents 60 days of listening, with a week missing, as a log that Kairos imports at its next start.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function writeHistory(home, today) {
  const id = "00000000000000AA";
  const lines = [];
  let plays = 0;
  for (let daysAgo = 60; daysAgo > 0; daysAgo--) {
    if (daysAgo <= 24 && daysAgo > 17) continue;
    const at = (hour) => new Date(new Date(today).setUTCHours(hour - 24 * daysAgo, 0, 0, 0)).toISOString();
    const snapshot = (hour, last) => JSON.stringify({ v: 1, t: at(hour), kind: lines.length === 0 ? "baseline" : "delta", counts: { [id]: plays }, last: { [id]: at(last) } });
    lines.push(snapshot(8, -5));
    plays += 2 + ((daysAgo * daysAgo) % 13);
    lines.push(snapshot(20, 19));
  }
  const folder = join(home, "Library/Application Support/Kairos/music");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const write = (name, content) => writeFileSync(join(folder, name), content, { mode: 0o600 });
  write("catalog.json", JSON.stringify({ v: 1, tracks: { [id]: { name: "Tide", artist: "Low Sun", duration_s: 180 } } }));
  write(`snapshots-${today.getUTCFullYear()}.jsonl`, lines.join("\n"));
}
