// Signs in as claude.ai would, with the official TypeScript client and Chromium:
// ENDPOINT CALLBACK CHROMIUM KAIROS CONNECTION. Both addresses are the test's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { chromium } from "playwright-core";

const [endpoint, callback, browserPath, kairos, connection] = process.argv.slice(2);
const hostileName = `<script>document.title="run"</script>`;
const run = (...args) => JSON.parse(execFileSync(kairos, [...args, "--json"]));

const kept = {};
const provider = {
  redirectUrl: callback,
  clientMetadata: { client_name: hostileName, redirect_uris: [callback], grant_types: ["authorization_code", "refresh_token"] },
  state: () => "the state",
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  invalidateCredentials: () => void (kept.tokens = undefined),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization: (address) => void (kept.signInPage = address),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider: provider });
const newClient = (mode) => new Client({ name: "typescript", version: "1" }, { versionNegotiation: { mode } });

async function signInByBrowser() {
  const browser = await chromium.launch({ executablePath: browserPath });
  try {
    const context = await browser.newContext({ javaScriptEnabled: false, viewport: { width: 320, height: 560 } });
    const page = await context.newPage();
    await page.goto(kept.signInPage.href);
    assert.ok((await page.textContent("main")).includes(hostileName));
    const { code } = run("remote", "pair", connection);
    await page.getByLabel("Pairing code").fill("AAAA-AAAA");
    await page.keyboard.press("Enter");
    assert.match(await page.getByRole("alert").textContent(), /wrong/);
    if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
    await page.getByLabel("Pairing code").fill(code.toLowerCase().replace("-", " "));
    await page.getByRole("button").click();
    await page.waitForURL((address) => address.href.startsWith(callback));
    return new URL(page.url()).searchParams;
  } finally {
    await browser.close();
  }
}

const first = newTransport();
await assert.rejects(newClient("legacy").connect(first), UnauthorizedError);
const returned = await signInByBrowser();
assert.equal(returned.get("state"), "the state");
await first.finishAuth(returned);

const read = async (client) => (await client.callTool({ name: "calendar_read", arguments: { date: "2027-03-09" } })).structuredContent.events[0].title;
let client;
for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  client = newClient(mode);
  await client.connect(newTransport());
  assert.equal(await read(client), "Choir");
  const before = kept.tokens;
  kept.tokens = { ...before, access_token: "one-that-has-run-out" };
  assert.equal(await read(client), "Choir");
  assert.notEqual(kept.tokens.refresh_token, before.refresh_token);
}

run("remote", "revoke", connection);
await assert.rejects(read(client), UnauthorizedError);
await client.close();
console.log("done");
