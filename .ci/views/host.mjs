// Connects to an MCP server as a client with MCP Apps, and serves the hosting page on the loopback.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { build } from "esbuild";

export async function connect(command, args, env = {}) {
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };
  const client = new Client({ name: "views", version: "1" }, { capabilities: { extensions } });
  await client.connect(new StdioClientTransport({ command, args, env }));
  return client;
}

// serve gives the page's address. The page runs script once it has loaded.
export async function serve(client, script = "") {
  const bundled = await build({ entryPoints: [fileURLToPath(new URL("page.mjs", import.meta.url))], bundle: true, write: false });
  const style = "body { max-width: 640px; margin: 0 auto } iframe { display: block; width: 100%; border: 0 }";
  const routes = {
    "": () => ["text/html", `<!doctype html><meta charset="utf-8"><title>Kairos' views</title><style>${style}</style><body><script src="page.js"></script>`],
    "page.js": () => ["text/javascript", bundled.outputFiles[0].text + script],
    call: async (request) => ["application/json", JSON.stringify(await client.callTool(await json(request)))],
    view: async (request) => {
      const { name } = await json(request);
      const tool = (await client.listTools()).tools.find((listed) => listed.name === name);
      const { contents } = await client.readResource({ uri: tool._meta.ui.resourceUri });
      return ["application/json", JSON.stringify(contents[0].text)];
    },
  };
  // Other pages in the browser cannot guess the folder.
  const folder = `/${randomUUID()}/`;
  const server = createServer(async (request, response) => {
    const route = request.url.startsWith(folder) && routes[request.url.slice(folder.length)];
    if (!route) return response.writeHead(404).end();
    const [type, body] = await route(request);
    response.writeHead(200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}${folder}`;
}
