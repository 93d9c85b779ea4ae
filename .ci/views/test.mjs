// Drives the views in Chromium against the real server: CHROMIUM KAIROS KAIROS-SIM MAC SCREENSHOTS
// The Go test of the views starts it, in a Mac whose clock shows 9 March 2027.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { chromium } from "playwright-core";
import { writeHistory } from "./history.mjs";
import { connect, serve } from "./host.mjs";

const [browserPath, kairos, simulator, mac, screenshots] = process.argv.slice(2);
const hostile = `<img src=x onerror="document.title='run'"></script><b>${"W".repeat(70)}`;
const set = (key, value) => execFileSync(simulator, ["set", mac, key, value]);

writeHistory(process.env.HOME, new Date("2027-03-09T12:00Z"));
execFileSync(kairos, ["restart"]);
const client = await connect(kairos, ["mcp"], { KAIROS_MAX_RESULT_CHARS: "5000" });
const address = await serve(client);
const browser = await chromium.launch({ executablePath: browserPath });
// The browser's zone is not the Mac's, which must not move a time.
const context = await browser.newContext({ viewport: { width: 320, height: 3000 }, timezoneId: "Pacific/Auckland" });
const page = await context.newPage();
const problems = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
after(() => Promise.all([browser.close(), client.close()]));

const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
const creating = (...titles) => ({ steps: titles.map((title) => ({ tool: "reminders_create", arguments: { title } })) });
const countOf = async (title) => (await call("reminders_read", { search: title })).reminders.length;

// open calls the tool, unless it is given the result, as a chat that is reopened does.
async function open(tool, input, awaited, result) {
  await page.goto(address);
  await page.evaluate((all) => window.showTool(...all), [tool, input, result]);
  const view = page.frames().at(-1);
  await view.getByText(awaited).first().waitFor();
  await laidOut(view);
  return view;
}

// The frame takes its height a moment after the view is drawn. A click before that can miss.
async function laidOut(view) {
  await view.waitForFunction(() => window.innerHeight === Math.ceil(document.body.getBoundingClientRect().height));
  await page.evaluate(() => new Promise((painted) => window.requestAnimationFrame(() => window.requestAnimationFrame(painted))));
}

// The view runs in a process of its own, which gets the focus a moment after the Tab.
// A key pressed before that goes to the page around it.
async function pressTab(view) {
  const before = await view.evaluateHandle(() => document.activeElement);
  await page.keyboard.press("Tab");
  await view.waitForFunction((earlier) => document.hasFocus() && document.activeElement !== earlier, before);
}

// check holds what every state promises, and gives the view's text.
async function check(view, picture) {
  assert.deepEqual(problems, []);
  assert.equal(await view.title(), "Kairos");
  assert.equal(await view.locator("main img, main script").count(), 0);
  assert.equal(await view.evaluate(() => document.documentElement.scrollWidth), 320);
  for (const theme of screenshots ? ["dark", "light"] : []) {
    await page.evaluate((name) => window.setTheme(name), theme);
    await page.waitForTimeout(300); // the frame takes its new height and is painted
    await page.locator("iframe").screenshot({ path: join(screenshots, `${picture}-${theme}.png`) });
  }
  const text = await view.locator("main").innerText();
  assert.doesNotMatch(text, /[a-z]_[a-z]|FREQ=|\{"|undefined|NaN/, "it speaks to a person");
  return text;
}

// onLaterParts lets a test answer the view's calls for more of a result.
async function onLaterParts(handle, work) {
  await page.route("**/call", (route) => (route.request().postDataJSON().arguments.cursor ? handle(route) : route.continue()));
  await work().finally(() => page.unrouteAll());
}

describe("the day", () => {
  it("shows events, the clash and free time in the Mac's zone, and a title as text", async () => {
    await call("calendar_create", { title: hostile, start: "2027-03-09 16:00", end: "2027-03-09 17:00" });
    const view = await open("kairos_day", {}, "Clash");
    const text = await check(view, "day");
    assert.match(text, /09:00–10:00\s+Standup/);
    assert.match(text, /09:30–10:00\s+Clash: Standup and Dentist/);
    assert.match(text, /10:30–16:00\s+Free/);
    assert.match(text, /23:30–00:30\s+Night train · until 10 Mar/);
    assert.match(text, /Busy\s+Clash\s+Free\s+Time of asking/);
    assert.match(text, /9 Mar\s+Ines Carvalho · turns 32/);
    assert.match(text, /07:00\s+Keys/);
    assert.match(text, /Edited notes\s+\S+\s+Lease/);
    assert.ok(text.includes(hostile));
  });

  it("shows a week, whose days open by keyboard, in the host's dark theme", async () => {
    const view = await open("kairos_day", { date: "2027-03-08", until: "2027-03-14" }, "Wed");
    const paper = () => view.evaluate(() => window.getComputedStyle(document.body).backgroundColor);
    assert.equal(await paper(), "rgb(255, 255, 255)");
    await page.evaluate(() => window.setTheme("dark"));
    await view.locator("[data-theme=dark]").waitFor();
    assert.equal(await paper(), "rgb(30, 30, 32)");
    for (let i = 0; i < 3; i++) await pressTab(view);
    await page.keyboard.press("Enter");
    await view.getByText("from 9 Mar").waitFor();
    const text = await check(view, "week");
    assert.equal(await view.locator("details").count(), 7);
    assert.match(text, /23:30–00:30\s+Night train · from 9 Mar/);
    assert.match(text, /Invitations to answer\s+11 Mar\s+Offsite · iCloud\/Home/);
    assert.match(text, /Hours by calendar\s+4\.5 h\s+iCloud\/Home · 5 events/);
  });

  it("says when a day is empty", async () => {
    await check(await open("kairos_day", { date: "2026-01-05" }, "Nothing is planned"), "day-empty");
  });

  it("shows an error without its advice to the model", async () => {
    assert.doesNotMatch(await check(await open("kairos_day", { until: "2028-01-01" }, "92 days at most"), "day-error"), /Ask for a shorter one/);
  });

  it("never shows a day that was left out as free, and fetches it", async () => {
    const view = await open("kairos_day", { date: "2027-06-01", until: "2027-06-30" }, "not shown");
    const last = view.locator("details").last();
    assert.match(await last.innerText(), /30 Jun.*not shown/);
    assert.equal(await last.locator(".free").count(), 0);
    await last.locator("summary").click();
    await last.getByText(/16:00–17:00/).waitFor();
    await check(view, "month");
  });

  it("keeps a crowded day readable", async () => {
    assert.equal((await check(await open("kairos_day", { date: "2027-05-04" }, "Clash: 6 events"), "day-crowded")).match(/Clash:/g).length, 1);
  });

  it("names a clock change, with both times", async () => {
    const text = await check(await open("kairos_day", { date: "2027-10-31" }, "The clocks go back by 1 hour"), "day-clock-change");
    assert.match(text, /02:30–02:15\s+Night watch · starts before the clocks change · ends after/);
    await open("kairos_day", { date: "2027-03-28" }, "The clocks go forward by 1 hour");
  });

  it("gives an old date its year, and counts the mail that it leaves out", async () => {
    const text = await check(await open("kairos_day", {}, "14 unread"), "day");
    assert.match(text, /12 Mar 2026\s+Renew the pass/);
    assert.match(text, /and \d+ more/);
  });
});

describe("the listening history", () => {
  const longRange = { since: "2026-03-01", until: "2027-03-08" };

  it("marks the gap, and reads each bar out by keyboard", async () => {
    const view = await open("music_history_timeline", { since: "2027-01-01", until: "2027-03-08" }, "Not logged");
    await pressTab(view);
    await page.keyboard.press("Home");
    assert.equal(await view.locator("#reading").innerText(), "1 Jan 2027: not logged");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await view.locator("#reading").innerText(), "7 Mar 2027: 6 plays");
    for (let i = 0; i < 19; i++) await page.keyboard.press("ArrowLeft");
    assert.match(await view.locator("#reading").innerText(), /^16 Feb 2027: not logged/);
    await check(view, "history");
  });

  it("follows a result in parts to its end", async () => {
    assert.ok((await call("music_history_timeline", longRange)).paging.has_more);
    assert.doesNotMatch(await check(await open("music_history_timeline", longRange, "8 Mar 2027:"), "history-year"), /Showing/);
  });

  it("offers to try a part again", async () => {
    let view;
    await onLaterParts((route) => route.abort(), async () => (view = await open("music_history_timeline", longRange, "Try again")));
    assert.match(await check(view, "history-part"), /Showing \d+ of 373/);
    await view.getByRole("button").click();
    await view.getByText("8 Mar 2027:").waitFor();
  });

  it("does not join parts of different answers", async () => {
    const changed = { content: [{ type: "text", text: JSON.stringify({ periods: [], paging: { field: "periods", changed: true } }) }] };
    await onLaterParts((route) => route.fulfill({ json: changed }), async () => check(await open("music_history_timeline", longRange, "has expired"), "history-expired"));
  });

  it("says when nothing was logged", async () => {
    await check(await open("music_history_timeline", { since: "2020-01-01", until: "2020-01-09", query: hostile }, "The log began on 8 Jan 2027"), "history-empty");
  });

  it("does not show a gap as zero", async () => {
    const text = await check(await open("music_history_timeline", { since: "2027-02-14", until: "2027-02-18" }, "has a gap from 12 Feb 2027"), "history-gap");
    assert.match(text, /^Not logged[^]*The play log is off/);
    assert.doesNotMatch(text, /0 plays/);
  });
});

const asksForState = (route) => route.request().postDataJSON().arguments.continue?.endsWith(".state");

describe("a plan", () => {
  it("follows a yes in the chat, also when that is reopened a week later", async () => {
    const input = creating("Said yes");
    const preview = await call("kairos_apply", input);
    const view = await open("kairos_apply", input, "Approve", preview);
    const { activity_id } = await call("kairos_apply", { confirmation: preview.confirmation });
    await view.getByText("Already carried out").waitFor();
    assert.doesNotMatch(await check(await open("kairos_apply", input, "Already carried out", preview), "plan-already"), /Nothing is changed|Approve/);
    await call("kairos_undo", { confirmation: (await call("kairos_undo", { id: activity_id })).confirmation });
    set("clock", "+7d");
    assert.match(await check(await open("kairos_apply", input, "Already carried out", preview), "plan-week-later"), /undone since[^]*Said yes/);
  });

  it("says that a preview which nobody approved has expired", async () => {
    const input = creating("Never");
    const preview = await call("kairos_apply", input);
    set("clock", "+1h");
    assert.match(await check(await open("kairos_apply", input, "has expired", preview), "plan-old"), /Nothing was changed[^]*Preview it again/);
    set("clock", "+2d");
    await open("kairos_apply", input, "no record that it was carried out", preview);
  });

  it("speaks to a person", async () => {
    const choir = { title: "Choir", start: "2027-04-01 18:00", repeat: "FREQ=WEEKLY;COUNT=4", alerts: ["15m"], time_zone: "Europe/London" };
    const text = await check(await open("kairos_apply", { steps: [{ tool: "calendar_create", arguments: choir }] }, "Approve"), "plan-words");
    assert.match(text, /every week[^]*15 minutes before/);
    assert.equal(text.match(/Choir/g).length, 1);
  });

  it("goes on by itself when the answer to a long plan's first continue is lost", async () => {
    const steps = Array.from({ length: 41 }, (_, i) => ({ tool: "notes_create", arguments: { title: `Lost ${i}`, markdown: "- [ ] Text" } }));
    const view = await open("kairos_apply", { steps }, "Approve");
    let isLost = false;
    await page.route("**/call", async (route) => {
      if (isLost || asksForState(route) || !route.request().postDataJSON().arguments.continue) return route.continue();
      isLost = true;
      await route.fetch();
      return route.abort();
    });
    await view.getByRole("button").click();
    await view.getByText("41 of 41 steps done").waitFor({ timeout: 120_000 });
    await page.unrouteAll();
    assert.ok(isLost);
    assert.equal((await call("notes_search", { query: "Lost" })).total, 41);
  });

  it("can be approved after a pause", async () => {
    const view = await open("kairos_apply", creating("Paused"), "Approve");
    execFileSync(kairos, ["pause"]);
    await view.getByRole("button").click();
    await view.getByText("Ask Kairos again").waitFor();
    assert.match(await check(view, "plan-paused"), /paused/);
    execFileSync(kairos, ["resume"]);
    await view.getByRole("button").click();
    await view.getByText("Approve").click();
    await view.getByText("1 of 1 step done").waitFor();
  });

  it("is carried out once by a double click, and the model is told", async () => {
    const view = await open("kairos_apply", creating("Pack the tent", hostile), "Approve");
    assert.ok((await check(view, "plan")).includes("<img src=x"));
    assert.equal(await countOf("Pack the tent"), 0);
    let calls = 0;
    page.on("request", (request) => request.postData()?.includes("confirmation") && calls++);
    await view.getByRole("button").dblclick();
    await view.getByText("2 of 2 steps done").waitFor();
    await page.waitForFunction(() => window.toldModel.length === 1);
    await check(view, "plan-done");
    assert.equal(calls, 1);
    assert.equal(await countOf("Pack the tent"), 1);
  });

  it("is approved by keyboard", async () => {
    const view = await open("kairos_apply", creating("Buy gas"), "Approve");
    await pressTab(view);
    await page.keyboard.press("Enter");
    await view.getByText("1 of 1 step done").waitFor();
    assert.equal(await countOf("Buy gas"), 1);
  });

  it("follows a long plan to its end", async () => {
    const view = await open("kairos_apply", creating("First half", "Second half"), "Approve");
    const answers = [
      { changed: true, activity_id: "p-1", continue: "p-1", steps: [{ status: "done" }, { status: "not_started" }] },
      { changed: true, activity_id: "p-1", failures: 1, steps: [{ status: "done" }, { status: "failed", error: { message: "The list is gone." } }] },
    ];
    const asked = [];
    await page.route("**/call", (route) => {
      if (asksForState(route)) return route.continue();
      asked.push(route.request().postDataJSON().arguments);
      return route.fulfill({ json: { content: [{ type: "text", text: JSON.stringify(answers.shift()) }] } });
    });
    await view.getByRole("button").click();
    await view.getByText("The list is gone").waitFor(); // the heading is the same after both answers
    await page.unrouteAll();
    assert.deepEqual(asked[1], { continue: "p-1" });
    assert.match(await check(view, "plan-failed"), /1 of 2 steps done[^]*1 failure[^]*The list is gone/);
  });

  it("shows why it is invalid", async () => {
    const view = await open("kairos_apply", { steps: [{ tool: "calendar_create", arguments: {} }] }, "could not use step 1");
    await check(view, "plan-error");
    assert.equal(await view.getByRole("button").count(), 0);
  });

  it("is previewed anew once it has expired", async () => {
    const view = await open("kairos_apply", creating("Too late"), "Approve");
    set("clock", "+1h");
    await view.getByText("Preview it again").click();
    await view.getByText("The earlier preview had expired").waitFor();
    await check(view, "plan-expired");
    assert.equal(await countOf("Too late"), 0);
    await view.getByRole("button").click();
    await view.getByText("1 of 1 step done").waitFor();
    assert.equal(await countOf("Too late"), 1);
  });

  it("shows every part of a long preview", async () => {
    const step = (title) => ({ tool: "reminders_create", arguments: { title, notes: `${"word ".repeat(5000)}end of ${title}` } });
    const view = await open("kairos_apply", { steps: [step("Alpha"), step("Beta")] }, "Approve");
    assert.match(await view.locator("body").innerText(), /A plan of 2 steps[^]*end of Alpha[^]*end of Beta/);
  });

  it("never stands in for the dialog", async () => {
    const view = await open("kairos_apply", creating("Denied"), "Approve");
    execFileSync(kairos, ["install", "--yes", "--confirm", "dialog"]);
    set("dialog", "deny");
    await view.getByRole("button").click();
    await view.getByText("denied this change").waitFor();
    await check(view, "plan-denied");
    assert.equal(await countOf("Denied"), 0);
  });

  it("says what was made after a yes in the dialog", async () => {
    set("dialog", "allow");
    assert.match(await check(await open("kairos_apply", creating("By dialog"), "1 of 1 step done"), "plan-dialog"), /“By dialog”[^]*Done/);
  });
});
