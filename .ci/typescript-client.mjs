// Drives a command with an official TypeScript MCP client: MODE COMMAND ARGUMENTS...
// MODE is 1.x for the older package, or legacy or modern for the two modes of the present one.
import assert from "node:assert/strict";

const [mode, command, ...args] = process.argv.slice(2);
const identity = { name: "typescript", version: "1" };
const server = { command, args, env: { GORACE: process.env.GORACE ?? "" } };

async function connect() {
  const older = mode === "1.x";
  const { Client } = await import(older ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
  const { StdioClientTransport } = await import(older ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio");
  const versionNegotiation = { mode: mode === "modern" ? { pin: "2026-07-28" } : "legacy" };
  const connected = new Client(identity, older ? {} : { versionNegotiation });
  await connected.connect(new StdioClientTransport(server));
  return connected;
}

const client = await connect();

async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  assert.ok(!result.isError, result.content[0].text);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  return result.structuredContent;
}

async function confirmed(name, input) {
  const preview = await call(name, input);
  assert.equal(preview.changed, false);
  return call(name, { ...input, confirmation: preview.confirmation });
}

const choir = async () => (await call("calendar_read", { date: "2027-03-09" })).events[0];

const { tools } = await client.listTools();
const { prompts } = await client.listPrompts();
const moved = await confirmed("calendar_update", { id: (await choir()).id, start: "2027-03-09 19:00" });
assert.equal((await choir()).start, "Tue 2027-03-09 19:00");
await confirmed("kairos_undo", { id: moved.activity_id });
assert.equal((await choir()).start, "Tue 2027-03-09 18:00");
assert.ok((await client.callTool({ name: "calendar_read", arguments: { nonsense: 1 } })).isError);

const revision = client.getNegotiatedProtocolVersion?.() ?? "";
console.log(JSON.stringify({ tools: tools.length, prompts: prompts.length, revision }));
await client.close();
