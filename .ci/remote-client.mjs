// Signs in as claude.ai would, with the official TypeScript clients and Chromium:
// ENDPOINT CALLBACK CHROMIUM KAIROS CONNECTION KAIROS-SIM MAC SCREENSHOTS. Both addresses are the test's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OlderTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { chromium } from "playwright-core";

const [endpoint, callback, browserPath, kairos, connection, simulator, mac, screenshots] = process.argv.slice(2);
const hostileName = `<script>document.title="run"</script>`;
const run = (...args) => JSON.parse(execFileSync(kairos, [...args, "--json"]));
const set = (key, value) => execFileSync(simulator, ["set", mac, key, value]);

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
const newTransport = (Kind = StreamableHTTPClientTransport) => new Kind(new URL(endpoint), { authProvider: provider });
const newClient = (mode) => new Client({ name: "typescript", version: "1" }, { versionNegotiation: { mode } });

async function signIn(page, transport) {
  const shows = async (words, picture) => {
    await page.getByText(words).waitFor();
    for (const colorScheme of screenshots ? ["dark", "light"] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(screenshots, `sign-in-${picture}-${colorScheme}.png`) });
    }
  };
  const field = page.getByLabel("Pairing code");
  await page.goto(kept.signInPage.href);
  assert.ok((await page.textContent("main")).includes(hostileName));
  const code = run("remote", "pair", connection).code.toLowerCase().replace("-", " ");
  await field.fill("AAAA-AAAA");
  await page.keyboard.press("Enter");
  await shows("This code is wrong", "typo");
  assert.equal(await field.inputValue(), "AAAA-AAAA");

  set("dialog", "ignore");
  await field.fill(code);
  await page.getByRole("button").click();
  await shows("Nobody answered", "unanswered");
  assert.equal(await field.inputValue(), code);

  set("dialog", "hold");
  const form = page.url();
  await page.getByRole("button").click();
  await shows("Waiting for the Mac", "waiting");
  const secondTap = await page.request.post(form, { form: { code } });
  assert.match(await secondTap.text(), /Waiting for the Mac/);
  await page.reload();
  await page.getByText("Waiting for the Mac").waitFor();
  set("dialog", "allow");
  await page.waitForURL((address) => address.href.startsWith(callback));
  const returned = new URL(page.url()).searchParams;
  assert.equal(returned.get("state"), "the state");
  await transport.finishAuth(returned);

  await page.goBack();
  await shows("is paired", "paired");
  await page.goBack();
  await page.getByText("is paired").waitFor();
}

const first = newTransport();
await assert.rejects(newClient("legacy").connect(first), UnauthorizedError);
const browser = await chromium.launch({ executablePath: browserPath });
try {
  const context = await browser.newContext({ javaScriptEnabled: false, viewport: { width: 320, height: 560 } });
  await signIn(await context.newPage(), first);
} finally {
  await browser.close();
}

const read = async (client) => (await client.callTool({ name: "calendar_read", arguments: { date: "2027-03-09" } })).structuredContent.events[0].title;
const clients = [
  [new OlderClient({ name: "older", version: "1" }), newTransport(OlderTransport)],
  [newClient("legacy"), newTransport()],
  [newClient({ pin: "2026-07-28" }), newTransport()],
];
for (const [client, transport] of clients) {
  await client.connect(transport);
  assert.equal(await read(client), "Choir");

  // Each call that meets the old token refreshes by itself.
  const before = kept.tokens;
  set("clock", "+25h");
  assert.deepEqual(await Promise.all([1, 2, 3, 4, 5, 6].map(() => read(client))), Array(6).fill("Choir"));
  assert.notEqual(kept.tokens.refresh_token, before.refresh_token);

  // The call whose tokens are lost may fail, but the next one is still signed in.
  const { refresh_token } = kept.tokens;
  set("clock", "+25h");
  await fetch(new URL("/lose-the-next-tokens", endpoint));
  await read(client).catch(() => assert.equal(kept.tokens.refresh_token, refresh_token));
  assert.equal(await read(client), "Choir");
}

run("remote", "revoke", connection);
await assert.rejects(read(clients.at(-1)[0]), UnauthorizedError);
await Promise.all(clients.map(([client]) => client.close()));
console.log("done");
