// Drives the command given as arguments with the official TypeScript MCP client.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: { GORACE: process.env.GORACE ?? "" } }));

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

console.log(JSON.stringify({ tools: tools.length, prompts: prompts.length }));
await client.close();
