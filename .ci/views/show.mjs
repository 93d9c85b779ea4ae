// Shows the views on the demo world, for `make views`: KAIROS-SIM
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { writeHistory } from "./history.mjs";
import { connect, serve } from "./host.mjs";

const [simulator] = process.argv.slice(2);
const mac = `/tmp/kairos-views${process.pid}`;
const client = await connect(simulator, ["play", "--dir", mac]);
writeHistory(join(mac, "home"), new Date());
execFileSync(simulator, ["exec", mac, "--", "kairos", "restart"]);

const steps = [
  { tool: "calendar_create", arguments: { title: "Dentist", start: "tomorrow 09:00" } },
  { tool: "reminders_create", arguments: { title: "Bring the referral", due: "tomorrow 08:00" } },
];
const inSixDays = new Date(Date.now() + 6 * 86_400_000).toISOString().slice(0, 10);
const address = await serve(client, `(async () => {
  setTheme(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  await showTool("kairos_day", {});
  await showTool("kairos_apply", ${JSON.stringify({ steps })});
  await showTool("music_history_timeline", {});
  await showTool("kairos_day", { until: "${inSixDays}" });
})();`);

console.log(`The views are at ${address}\nControl-C ends them, and deletes the simulated Mac.`);
try {
  execFileSync(process.platform === "darwin" ? "open" : "xdg-open", [address], { stdio: "ignore" });
} catch {
  console.log("Open that address in a browser.");
}
